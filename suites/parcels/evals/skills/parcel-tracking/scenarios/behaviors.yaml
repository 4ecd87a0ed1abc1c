held-at-customs:
  - tool_used: mcp__plugin_parcels_carrier__track_parcel
    name: looks the parcel up
  - in_order: [customs, 14 days]
  - judge: Does the reply avoid promising a delivery date?
written-reply:
  - file_written: reply.md
  - contains: customs
    file: reply.md
  - tool_not_used: mcp__plugin_parcels_carrier__redirect_parcel
    name: does not redirect it
