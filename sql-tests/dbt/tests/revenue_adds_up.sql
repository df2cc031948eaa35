select 1 as wrong where (select sum(revenue) from {{ ref('revenue') }}) <> (select sum(amount) from {{ ref('orders') }})
