-- A window over totals: the three best-selling brands of each nation's suppliers in two regions.
SELECT n_name, p_brand, sales, place
FROM (
  SELECT n_name, p_brand, sum(l_extendedprice) AS sales,
    rank() OVER (PARTITION BY n_name ORDER BY sum(l_extendedprice) DESC) AS place
  FROM lineitem
  JOIN part ON l_partkey = p_partkey
  JOIN supplier ON l_suppkey = s_suppkey
  JOIN nation ON s_nationkey = n_nationkey
  JOIN region ON n_regionkey = r_regionkey
  WHERE r_name IN ('AFRICA', 'EUROPE') AND p_size <= 25
  GROUP BY n_name, p_brand
) ranked
WHERE place <= 3
