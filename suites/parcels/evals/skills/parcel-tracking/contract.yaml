# Start the service with "node carrier.mjs", and set CARRIER_URL to what it prints.
base_url: ${CARRIER_URL}
requests:
  - name: a parcel
    url: /v1/parcels/HP1234566
    status: 200
    skill_says: GET /v1/parcels/NUMBER
    checks:
      - schema: { type: object, required: [status, eta, events] }
      - path: status
        one_of: [TR, HC, DL]
      - path: events[*].place
        type: string
        skill_says: each with `time` and `place`
      - name: times have a zone
        path: events[*].time
        matches: (Z|[+-]\d\d:\d\d)$
        expected_failure: the skill warns of this
        skill_says: Times have no zone
  - name: an unknown number
    url: /v1/parcels/HP7310045
    status: 404
  - name: pickup points
    url: /v1/pickup-points.csv
    checks:
      - csv_header: [code, town, opens, closes]
        skill_says: code,town,opens,closes
