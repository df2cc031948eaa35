-- A CTE in each side of set operations, under a cube: customers who bought a brand by air and by ship, and returned none of it.
WITH bought AS (
  SELECT o_custkey AS buyer, l_shipmode, l_returnflag
  FROM lineitem
  JOIN orders ON l_orderkey = o_orderkey
  JOIN part ON l_partkey = p_partkey
  WHERE p_brand = 'Brand#31'
)
SELECT r_name, c_mktsegment, count(*) AS buyers, sum(c_acctbal) AS balance
FROM (
  SELECT buyer FROM bought WHERE l_shipmode IN ('AIR', 'REG AIR')
  INTERSECT
  SELECT buyer FROM bought WHERE l_shipmode = 'SHIP'
  EXCEPT
  SELECT buyer FROM bought WHERE l_returnflag = 'R'
) content
JOIN customer ON buyer = c_custkey
JOIN nation ON c_nationkey = n_nationkey
JOIN region ON n_regionkey = r_regionkey
GROUP BY CUBE (r_name, c_mktsegment)
