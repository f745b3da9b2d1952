- insert:
    - id: tripod-structured-output
      name: "tripod-structured-output"
