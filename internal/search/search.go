// Package search finds people, groups and places for the viewer's search windows. It only reads.
package search

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/land"
)

const (
	// PageSize is how many results a viewer shows at once. One more tells it to offer a next page.
	PageSize = 100
	maxWords = 8
)

// A Query is words that must all occur, in any order and letter case.
type Query struct {
	Text  string
	Start int32 // how many results to skip
	// Ratings are those of the places and groups that are wanted.
	Ratings []land.Maturity
}

// A Service is safe for concurrent use.
type Service struct{ db *store.DB }

// NewService returns the service for db.
func NewService(db *store.DB) *Service { return &Service{db} }

// A statement is a query's conditions while they are put together.
type statement struct {
	conditions []string
	args       []any
}

// where adds a condition, in which each ? stands for the value.
func (st *statement) where(condition string, value any) {
	st.args = append(st.args, value)
	st.conditions = append(st.conditions, strings.ReplaceAll(condition, "?", "$"+strconv.Itoa(len(st.args))))
}

var literal = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// matching wants each word in an expression whose letter case is folded. A dot parts words, as in
// "first.last".
func matching(expression, text string) *statement {
	st := &statement{conditions: []string{"TRUE"}}
	words := strings.FieldsFunc(store.NameKey(text), func(r rune) bool { return r == '.' || !unicode.IsPrint(r) || unicode.IsSpace(r) })
	for _, word := range words[:min(len(words), maxWords)] {
		st.where(expression+` LIKE ? ESCAPE '\'`, "%"+literal.Replace(word)+"%")
	}
	return st
}

func page[T any](ctx context.Context, s *Service, scan func(store.Row) (T, error), from string, st *statement, order string, start, limit int32) ([]T, error) {
	query := fmt.Sprintf("%s WHERE %s ORDER BY %s LIMIT %d OFFSET %d", from, strings.Join(st.conditions, " AND "), order, limit, max(start, 0))
	return store.GetAll(ctx, s.db, scan, query, st.args...)
}

// People finds residents by their names and display names, and after them people who have visited.
func (s *Service) People(ctx context.Context, q Query) ([]agent.Identity, error) {
	return page(ctx, s, func(row store.Row) (who agent.Identity, err error) {
		err = row.Scan(&who.ID, &who.First, &who.Last, &who.HomeURL)
		return who, err
	}, `SELECT id, first_name, last_name, home_url FROM (
			SELECT id, first_name, last_name, '' AS home_url, name_key FROM accounts WHERE NOT banned
			UNION ALL SELECT id, first_name, last_name, home_url, lower(first_name || ' ' || last_name) FROM foreigners WHERE visited
		) people LEFT JOIN display_names shown ON person_id = id`,
		matching(`people.name_key || ' ' || coalesce(shown.name_key, '')`, q.Text), "home_url, people.name_key, id", q.Start, PageSize+1)
}
