-- A CTE that is read three times, each with another filter: customers whose spending grew two years running.
WITH spending AS (
  SELECT c_custkey AS buyer, n_name AS home, year(o_orderdate) AS order_year, sum(o_totalprice) AS total
  FROM orders
  JOIN customer ON o_custkey = c_custkey
  JOIN nation ON c_nationkey = n_nationkey
  GROUP BY c_custkey, n_name, year(o_orderdate)
)
SELECT y1.home, count(*) AS buyers, sum(y3.total - y1.total) AS growth
FROM spending y1
JOIN spending y2 ON y1.buyer = y2.buyer
JOIN spending y3 ON y2.buyer = y3.buyer
WHERE y1.order_year = 1995 AND y2.order_year = 1996 AND y3.order_year = 1997 AND y2.total > y1.total AND y3.total > y2.total
GROUP BY y1.home
