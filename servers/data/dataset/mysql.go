package dataset

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/crow-mcp/crow"
)

// loadFile finds that word, which a read-only transaction allows. A digit before it may end a comment's version.
var loadFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(^|[^a-z_])load_file\b`) })

func queryMySQL(ctx context.Context, address, query string, limits Limits) (Result, error) {
	if !startsAsQuery(query) {
		return Result{}, errNotAQuery()
	} else if loadFile().MatchString(query) {
		return Result{}, crow.Errorf(crow.Invalid, "LOAD_FILE is not allowed: it reads the server's own files. No statement may hold that word, even in quotes")
	}
	config, err := mysqlConfig(address)
	if err != nil {
		return Result{}, err
	}
	flooded := limitReading(config, 2*limits.Bytes+1<<20)
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return Result{}, errBadURL("mysql")
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return Result{}, errConnecting(err, config.Passwd)
	}
	defer conn.Close()

	rows := collector{limits: limits}
	session, err := beginMySQL(ctx, conn, limits)
	if err == nil {
		err = refuseFileOutput(ctx, conn, query)
	}
	if err == nil {
		err = readMySQL(ctx, conn, query, &rows)
	}
	if ctx.Err() != nil && session != 0 {
		// A hint in the statement can lift the server's own timeout.
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = db.ExecContext(closing, fmt.Sprintf("KILL %d", session))
	}
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return Result{}, errSQL(e.Message)
	}
	switch {
	case err == nil:
	case crow.KindOf(err) != crow.Internal:
		return Result{}, err
	case flooded.Load():
		rows.Cut = CutBytes
	default:
		return Result{}, errLostConnection(err)
	}
	return rows.Result, nil
}

// beginMySQL starts a transaction that is never committed, and returns the
// session's id. The session is read-only too, as DDL would end the transaction.
func beginMySQL(ctx context.Context, conn *sql.Conn, limits Limits) (session int64, err error) {
	var version string
	if err := conn.QueryRowContext(ctx, "SELECT CONNECTION_ID(), VERSION()").Scan(&session, &version); err != nil {
		return 0, err
	}
	limit := limits.Time + serverGrace
	timeout := fmt.Sprintf("SET max_execution_time = %d", limit.Milliseconds())
	if strings.Contains(version, "MariaDB") {
		timeout = fmt.Sprintf("SET max_statement_time = %.3f", limit.Seconds())
	}
	for _, statement := range []string{timeout, "SET SESSION TRANSACTION READ ONLY", "START TRANSACTION READ ONLY"} {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return session, err
		}
	}
	return session, nil
}

// startsAsQuery reports whether the first word is that of a query. A read-only
// transaction alone would let through SET GLOBAL, KILL and compound statements.
func startsAsQuery(query string) bool {
	for {
		query = strings.TrimLeft(query, " \t\r\n(")
		switch {
		case strings.HasPrefix(query, "--"), strings.HasPrefix(query, "#"):
			_, query, _ = strings.Cut(query, "\n")
		case strings.HasPrefix(query, "/*!"), strings.HasPrefix(query, "/*M!"): // the server runs these
			return false
		case strings.HasPrefix(query, "/*"):
			_, query, _ = strings.Cut(query[2:], "*/")
		default:
			query = strings.ToLower(query)
			switch strings.TrimSuffix(query, strings.TrimLeft(query, "abcdefghijklmnopqrstuvwxyz0123456789_$")) {
			case "select", "with", "values", "table", "show", "describe", "desc", "explain":
				return true
			}
			return false
		}
	}
}

// refuseFileOutput refuses INTO OUTFILE and INTO DUMPFILE, which a read-only
// transaction allows. The server's parser tells them from the same words in a
// name or text, because a subquery cannot hold them.
func refuseFileOutput(ctx context.Context, conn *sql.Conn, query string) error {
	if lower := strings.ToLower(query); !strings.Contains(lower, "outfile") && !strings.Contains(lower, "dumpfile") {
		return nil
	}
	stmt, err := conn.PrepareContext(ctx, "SELECT EXISTS ("+strings.TrimRight(query, "; \t\r\n")+"\n)")
	if err != nil {
		return crow.Errorf(crow.Invalid, "INTO OUTFILE and INTO DUMPFILE are not allowed: a statement with either word must be a valid, plain SELECT")
	}
	return stmt.Close()
}

func readMySQL(ctx context.Context, conn *sql.Conn, query string, rows *collector) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	reader, err := conn.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer reader.Close()
	types, err := reader.ColumnTypes()
	if err != nil {
		return err
	} else if len(types) == 0 {
		return errNotAQuery()
	}
	rows.Columns = crow.Map(types, (*sql.ColumnType).Name)
	cells := crow.Map(types, func(*sql.ColumnType) any { return new(any) })
	for reader.Next() {
		if err := reader.Scan(cells...); err != nil {
			return err
		}
		row := make([]Value, len(cells))
		for i, cell := range cells {
			row[i] = mysqlValue(types[i].DatabaseTypeName(), *cell.(*any))
		}
		if !rows.add(row) {
			hangUp() // or closing would read all the rest
			return nil
		}
	}
	return reader.Err()
}

func mysqlValue(typeName string, cell any) Value {
	switch v := cell.(type) {
	case nil:
		return Value{}
	case float32:
		return Value{Number, FormatFloat(float64(v), 32)}
	case float64:
		return Value{Number, FormatFloat(v, 64)}
	case []byte:
		switch {
		case typeName == "DECIMAL":
			return Value{Number, string(v)}
		case strings.HasSuffix(typeName, "BLOB"), strings.HasSuffix(typeName, "BINARY"), typeName == "BIT", typeName == "GEOMETRY":
			return Value{Blob, string(v)}
		}
		return Value{Text, string(v)}
	}
	return Value{Number, fmt.Sprint(cell)}
}

const mysqlCatalog = `SELECT '', t.table_name, t.table_type LIKE '%VIEW', t.table_rows, i.names,
	c.column_name, c.column_type, c.column_key = 'PRI', c.is_nullable = 'NO', NULLIF(c.column_default, 'NULL'), k.target
FROM information_schema.tables t
JOIN information_schema.columns c ON c.table_schema = DATABASE() AND BINARY c.table_name = BINARY t.table_name
LEFT JOIN (SELECT BINARY table_name AS tab, GROUP_CONCAT(DISTINCT index_name ORDER BY index_name SEPARATOR '
') AS names FROM information_schema.statistics WHERE table_schema = DATABASE() AND index_name != 'PRIMARY' GROUP BY 1) i
	ON i.tab = BINARY t.table_name
LEFT JOIN (SELECT BINARY table_name AS tab, column_name AS col, MIN(CONCAT(referenced_table_name, '(', referenced_column_name, ')')) AS target
	FROM information_schema.key_column_usage WHERE table_schema = DATABASE() GROUP BY 1, 2) k
	ON k.tab = BINARY t.table_name AND k.col = c.column_name
WHERE t.table_schema = DATABASE()
ORDER BY BINARY t.table_name, c.ordinal_position`
