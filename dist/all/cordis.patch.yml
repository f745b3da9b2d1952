- insert:
    - id: dsh-tripod-advisor
      name: "dsh-tripod/advisor"
    - id: dsh-tripod-jev
      name: "dsh-tripod/jev"
    - id: dsh-tripod-structured-output
      name: "dsh-tripod/structured-output"
    - id: dsh-tripod
      name: "dsh-tripod"
