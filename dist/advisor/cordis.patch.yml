- insert:
    - id: tripod-advisor
      name: "tripod-advisor"
