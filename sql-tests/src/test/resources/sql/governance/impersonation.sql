-- The statements about who may act for whom. SecureServerTest has the clients.
CREATE ROLE bi_tools;
GRANT ROLE bi_tools TO metabase;
GRANT IMPERSONATE ON USER 'Ann@example.com' TO superset, ROLE bi_tools;
GRANT IMPERSONATE ON ALL USERS TO superset;
SHOW GRANTS FOR superset;
!has superset|USER|IMPERSONATE ON ALL USERS|NULL|NULL|NULL
!has superset|USER|IMPERSONATE ON USER ann@example.com|NULL|NULL|NULL
!lacks bi_tools

-- Users see their own, and give none.
SHOW GRANTS;
!as metabase
!has bi_tools|ROLE|IMPERSONATE ON USER ann@example.com
!lacks superset
SHOW GRANTS ON DATABASE default FOR superset;
!lacks IMPERSONATE
GRANT IMPERSONATE ON USER bob TO metabase;
!as superset
!error PERMISSION_DENIED only an administrator

REVOKE IMPERSONATE ON USER `ann@example.com` FROM superset;
!warning USER superset still has IMPERSONATE ON USER ann@example.com
REVOKE IMPERSONATE ON ALL USERS FROM metabase;
!warning There was no such grant
REVOKE IMPERSONATE ON ALL USERS FROM superset;
DROP ROLE bi_tools;
SHOW GRANTS;
!lacks IMPERSONATE

GRANT IMPERSONATE ON ann TO superset;
!error SYNTAX_ERROR Expected USER or ALL USERS
GRANT IMPERSONATE ON USER '' TO superset;
!error INVALID_STATEMENT A name cannot be empty

-- The word can still be a role's name.
CREATE ROLE impersonate;
GRANT impersonate TO superset;
DROP ROLE impersonate;
