-- H2 cannot roll back these statements, so each can be repeated after a crash.

-- When the table's last CHECK TABLE began, and what it found, as JSON.
ALTER TABLE stored_table ADD COLUMN IF NOT EXISTS checked_at BIGINT;
ALTER TABLE stored_table ADD COLUMN IF NOT EXISTS check_outcome VARCHAR;
