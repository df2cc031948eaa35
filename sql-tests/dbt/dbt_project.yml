name: shop
profile: shop
flags:
  send_anonymous_usage_stats: false
  require_certificate_validation: true
vars:
  batch: 1
models:
  +persist_docs: {relation: true, columns: true}
seeds:
  +persist_docs: {relation: true, columns: true}
  shop:
    # Iceberg has no other precision, and a snapshot hashes the text of this time.
    raw_customers:
      +column_types: {updated_at: "timestamp(6)"}
    raw_orders:
      +column_types: {amount: "decimal(10,2)", placed_at: "timestamp(6)", note: varchar}
