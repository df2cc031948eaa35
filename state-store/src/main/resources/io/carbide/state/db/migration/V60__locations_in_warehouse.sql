-- A table's location starts at the warehouse, which need not be in the data folder.
UPDATE stored_table SET location = SUBSTRING(location FROM CHAR_LENGTH('warehouse/') + 1);
