- insert:
    - id: tripod-jev
      name: "tripod-jev"
