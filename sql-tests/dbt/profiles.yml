shop:
  target: carbide
  outputs:
    carbide: &carbide
      type: trino
      host: 127.0.0.1
      port: "{{ env_var('CARBIDE_PORT', 8080) | as_number }}"
      user: dbt
      database: carbide
      schema: shop
      threads: 4
      timezone: UTC
    trino:
      <<: *carbide
      port: "{{ env_var('TRINO_PORT', 18080) | as_number }}"
      database: iceberg
