package web

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
)

const (
	maxForm = 16 << 10 // bytes, without an upload
	// maxFields bounds those that come before an upload.
	maxFields = 16
)

// readForm takes only what both databases can hold as text.
func (v *visit) readForm() error {
	body := v.r.Body
	v.r.Body = http.MaxBytesReader(v.w, body, maxForm)
	err := v.r.ParseForm()
	if v.r.Body = body; err != nil || v.open != anyone && v.findUpload() != nil {
		return agent.Refusal("The form is too long, or cannot be read.")
	}
	for _, values := range v.r.Form {
		if text := strings.Join(values, " "); !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			return agent.Refusal("The form holds something that is not text.")
		}
	}
	return nil
}

// findUpload reads the fields up to a form's file, which must be its last, and leaves that unread.
func (v *visit) findUpload() error {
	parts, err := v.r.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		return nil
	} else if err != nil {
		return err
	}
	for range maxFields {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if part.FileName() != "" {
			v.upload = part
			return nil
		}
		value, err := io.ReadAll(http.MaxBytesReader(v.w, part, maxForm))
		if err != nil {
			return err
		}
		v.r.Form.Set(part.FormName(), string(value))
	}
	return errors.New("too many fields")
}

// Field returns what a form or the query says, without the space around it.
func (v *visit) Field(name string) string { return strings.TrimSpace(v.r.Form.Get(name)) }

// Again returns what to put in a field, so that a form that has failed need not be typed again.
func (v *visit) Again(name string) string {
	if v.Problem == "" {
		return ""
	}
	return v.Field(name)
}

func (v *visit) id(field string) uuid.UUID { return agent.ParseID(v.Field(field)) }

// number reads a field that is from 0 to most.
func (v *visit) number(field string, usual, most int) int {
	if n, err := strconv.Atoi(v.Field(field)); err == nil {
		return min(max(n, 0), most)
	}
	return usual
}
