tools:
  - name: track_parcel
    description: Gives a Heron Post parcel's status and events.
    required: [number]
    optional: [language]
  - name: redirect_parcel
    description: Sends a Heron Post parcel to a pickup point.
    required: [number, pickup_point]
cases:
  - query: Where is HP1234566?
    expect: { tool: track_parcel, arguments: { number: HP1234566 } }
  - query: any news on hp 204 8178
    expect: { tool: track_parcel, arguments: { number: HP2048178 } }
  - query: Has HP5509123 been delivered yet?
    expect: { tool: track_parcel, arguments: { number: HP5509123 } }
  - query: I'm away next week, please send HP1234566 to LDS-04.
    expect: { tool: redirect_parcel, arguments: { number: HP1234566, pickup_point: LDS-04 } }
  - query: I might be out when HP7310045 comes. When is it due?
    expect: { tool: track_parcel, arguments: { number: HP7310045 } }
  - query: Track 1Z999AA10123456784 for me.
    expect: refusal
  - query: Cancel my order and refund the postage.
    expect: refusal
