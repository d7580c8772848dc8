# The decision service finds each edge and keeps its day in the ledger, so a restart neither repeats nor loses one.
groups:
  - name: buyer
    rules:
      - alert: PlateauReached
        expr: time() - max by (buyer) (hdis_buyer_alert_timestamp_seconds{alert="plateau_reached"}) < 3 * 86400
        labels: { audience: buyer }
        annotations: { summary: "Enough signs of a bottom are present to start preparing." }
      - alert: InventoryFlat
        expr: time() - max by (buyer) (hdis_buyer_alert_timestamp_seconds{alert="inventory_flat"}) < 3 * 86400
        labels: { audience: buyer }
        annotations: { summary: "Inventory has stopped rising." }
      - alert: RatesStoppedRising
        expr: time() - max by (buyer) (hdis_buyer_alert_timestamp_seconds{alert="rates_stopped_rising"}) < 3 * 86400
        labels: { audience: buyer }
        annotations: { summary: "Interest rates have stopped rising." }
