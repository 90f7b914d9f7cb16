package dataset

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/crow-mcp/crow"
)

// postgresBegin starts a transaction that is never committed. After its first
// query, the server refuses to make it writable. That query asks whether the
// account is, or can become, a superuser.
const postgresBegin = `BEGIN READ ONLY; SET LOCAL statement_timeout = %d; SET LOCAL bytea_output = hex;
	SET LOCAL extra_float_digits = 3; SET LOCAL DateStyle = ISO;
	SELECT 1 FROM pg_catalog.pg_roles WHERE rolsuper AND pg_catalog.pg_has_role(session_user, oid, 'MEMBER')`

func queryPostgres(ctx context.Context, address, sql string, limits Limits) (Result, error) {
	conn, err := connectPostgres(ctx, address)
	if err != nil {
		return Result{}, err
	}
	rows := collector{limits: limits}
	err = readPostgres(ctx, conn, sql, &rows)

	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if conn.IsBusy() {
		_ = conn.CancelRequest(closing) // failing that, the server's own timeout ends it
	}
	_ = conn.Close(closing)

	if _, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
		rows.Cut = CutBytes
	} else if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return Result{}, errSQL(strings.TrimSpace(e.Message + ". " + e.Hint))
	} else if crow.KindOf(err) == crow.Internal {
		return Result{}, errLostConnection(err)
	} else if err != nil {
		return Result{}, err
	} else if len(rows.Columns) == 0 {
		return Result{}, errNotAQuery()
	}
	return rows.Result, nil
}

func connectPostgres(ctx context.Context, address string) (*pgconn.PgConn, error) {
	if _, err := parseURL(address, "postgres", "postgresql"); err != nil {
		return nil, err
	}
	config, err := pgconn.ParseConfig(strings.TrimSpace(address))
	if err != nil {
		return nil, errBadURL("postgres")
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = "crow"
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, errConnecting(err, config.Password)
	}
	return conn, nil
}

// readPostgres has the server describe the statement first, which it does for
// one statement only. One without columns, such as COPY or DO, is not run.
func readPostgres(ctx context.Context, conn *pgconn.PgConn, sql string, rows *collector) error {
	conn.Frontend().SetMaxBodyLen(2*rows.limits.Bytes + 1<<20) // a blob arrives as hex
	begun, err := conn.Exec(ctx, fmt.Sprintf(postgresBegin, (rows.limits.Time+serverGrace).Milliseconds())).ReadAll()
	if err != nil {
		return err
	} else if len(begun) == 0 || len(begun[len(begun)-1].Rows) > 0 {
		return crow.Errorf(crow.Unavailable, "the database's account is a superuser, whose queries can read and write the server's files even in a "+
			"read-only transaction. Make another, as with CREATE ROLE crow LOGIN PASSWORD '...' IN ROLE pg_read_all_data, and put it in the URL")
	}
	statement, err := conn.Prepare(ctx, "", sql, nil)
	if err != nil || len(statement.Fields) == 0 {
		return err
	}
	for _, field := range statement.Fields {
		rows.Columns = append(rows.Columns, field.Name)
	}
	reader := conn.ExecPrepared(ctx, "", nil, nil, nil)
	for reader.NextRow() {
		row := make([]Value, len(rows.Columns))
		for i, text := range reader.Values() {
			row[i] = postgresValue(statement.Fields[i].DataTypeOID, text)
		}
		if !rows.add(row) {
			return nil
		}
	}
	_, err = reader.Close()
	return err
}

func postgresValue(oid uint32, text []byte) Value {
	const boolean, bytea, int8, int2, int4, objectID, float4, float8, numeric = 16, 17, 20, 21, 23, 26, 700, 701, 1700
	if text == nil {
		return Value{}
	}
	switch oid {
	case int2, int4, int8, objectID, float4, float8, numeric:
		return Value{Number, string(text)}
	case boolean:
		return Value{Text, fmt.Sprint(string(text) == "t")}
	case bytea:
		if raw, err := hex.DecodeString(strings.TrimPrefix(string(text), `\x`)); err == nil {
			return Value{Blob, string(raw)}
		}
	}
	return Value{Text, string(text)}
}

const postgresCatalog = `SELECT CASE WHEN pg_table_is_visible(t.oid) THEN '' ELSE n.nspname END, t.relname,
	(t.relkind IN ('v', 'm'))::int, t.reltuples::bigint,
	(SELECT string_agg(x.relname, chr(10) ORDER BY x.relname) FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
		WHERE i.indrelid = t.oid AND NOT i.indisprimary),
	a.attname, format_type(a.atttypid, a.atttypmod),
	EXISTS (SELECT FROM pg_constraint k WHERE k.conrelid = t.oid AND k.contype = 'p' AND a.attnum = ANY (k.conkey))::int,
	a.attnotnull::int, pg_get_expr(d.adbin, d.adrelid),
	(SELECT k.confrelid::regclass || '(' || f.attname || ')' FROM pg_constraint k
		JOIN pg_attribute f ON f.attrelid = k.confrelid AND f.attnum = k.confkey[array_position(k.conkey, a.attnum)]
		WHERE k.conrelid = t.oid AND k.contype = 'f' LIMIT 1)
FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace
JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_attrdef d ON d.adrelid = t.oid AND d.adnum = a.attnum
WHERE t.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT t.relispartition AND n.nspname !~ '^(pg_|information_schema$)'
	AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(t.oid, a.attnum, 'SELECT')
ORDER BY 1, 2, a.attnum`
