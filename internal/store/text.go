package store

import (
	"context"
	"database/sql/driver"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/stdlib"
)

// A mender opens PostgreSQL connections that take any text, as SQLite's do. PostgreSQL fails a
// statement for a NUL or a byte that is not UTF-8, so each becomes U+FFFD.
type mender struct{ driver.Connector }

func (m mender) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := m.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return mendingConn{conn.(*stdlib.Conn)}, nil
}

type mendingConn struct{ *stdlib.Conn }

func (mendingConn) CheckNamedValue(argument *driver.NamedValue) error {
	plain, _ := driver.DefaultParameterConverter.ConvertValue(argument.Value) // the driver judges the other types
	if text, isText := plain.(string); isText && (strings.Contains(text, "\x00") || !utf8.ValidString(text)) {
		argument.Value = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	}
	return nil
}
