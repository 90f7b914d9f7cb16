-- Past every version under which a running gateway has kept a page.
UPDATE main.blog_version SET version = max(version, (SELECT version FROM live.blog_version), (SELECT now FROM restore)) + 1;
