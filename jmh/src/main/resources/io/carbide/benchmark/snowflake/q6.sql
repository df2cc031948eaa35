-- Several windows over monthly totals: a running sum, the change since the month before, and the year's total.
WITH monthly AS (
  SELECT r_name, l_shipmode, year(l_shipdate) AS ship_year, month(l_shipdate) AS ship_month, sum(l_quantity) AS quantity
  FROM lineitem
  JOIN supplier ON l_suppkey = s_suppkey
  JOIN nation ON s_nationkey = n_nationkey
  JOIN region ON n_regionkey = r_regionkey
  WHERE l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1997-12-31' AND l_shipmode IN ('AIR', 'RAIL', 'SHIP')
  GROUP BY r_name, l_shipmode, year(l_shipdate), month(l_shipdate)
)
SELECT r_name, l_shipmode, ship_year, ship_month, quantity,
  sum(quantity) OVER (PARTITION BY r_name, l_shipmode, ship_year ORDER BY ship_month) AS so_far,
  quantity - lag(quantity) OVER (PARTITION BY r_name, l_shipmode ORDER BY ship_year, ship_month) AS gain,
  sum(quantity) OVER (PARTITION BY r_name, ship_year) AS whole_year
FROM monthly
