snapshots:
  - name: customers_by_time
    relation: ref('customers')
    config: {schema: history, unique_key: id, strategy: timestamp, updated_at: updated_at}
  - name: customers_by_check
    relation: ref('customers')
    config: {schema: history, unique_key: id, strategy: check, check_cols: all, hard_deletes: invalidate}
  - name: customers_with_deletions
    relation: ref('customers')
    config: {schema: history, unique_key: id, strategy: check, check_cols: [name, score], hard_deletes: new_record}
