seeds:
  - name: regions
    description: Where we sell
    columns:
      - {name: code, description: The region's name, data_tests: [unique]}

models:
  - name: orders
    description: Each order, and each change to it
    config: {event_time: placed_at}
    columns:
      - {name: id, description: The order's number, data_tests: [not_null]}
      - name: amount
        description: >-
          What the customer pays, in euros, after discounts and before tax. It is NULL while an order has no price. A refund
          does not change it: look for a later row of the same order. This text is longer than the 256 characters that a
          Hive metastore keeps of a column's comment, as descriptions often are.
      - name: status
        data_tests:
          - accepted_values: {arguments: {values: [new, paid]}}
      - name: region
        data_tests:
          - relationships: {arguments: {to: ref('regions'), field: code}}
  - name: revenue
    description: Revenue by region and month
    columns:
      - {name: revenue, description: In euros}
  - name: merged
    description: The latest state of each order
    columns:
      - {name: id, description: The key, data_tests: [unique, not_null]}
      - name: amount
        data_tests:
          - not_null: {config: {severity: warn, store_failures: true}}
  - name: contracted
    description: Customers without their names
    config: {contract: {enforced: true}}
    columns:
      - {name: id, data_type: integer, constraints: [{type: not_null}]}
      - {name: name_hash, data_type: varchar}
      - {name: months, data_type: bigint}

unit_tests:
  - name: counts_each_order
    model: view_then_table
    given:
      - {input: ref('orders'), rows: [{id: 1}, {id: 2}]}
    expect:
      rows: [{orders: 2}]
