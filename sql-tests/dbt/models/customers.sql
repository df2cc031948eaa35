{{ config(view_security='invoker') }}
select id, name, score, active, since, updated_at from {{ ref('raw_customers') }} where batch = {{ var('batch') }}
