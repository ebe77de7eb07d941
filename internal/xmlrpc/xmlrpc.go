// Package xmlrpc is both ends of XML-RPC as viewers and grids use it: calls with one struct for a
// parameter. It is the only user of github.com/kolo/xmlrpc, which sees no document until normalise
// has rewritten it into the part of the format that the library reads safely.
package xmlrpc

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	kolo "github.com/kolo/xmlrpc"
)

// Fields is a struct seen as text. On reading, each scalar member gives its text as sent, whatever
// its type, and arrays and structs give "". On writing, all members are strings.
type Fields map[string]string

// True reports whether a member says yes, as a boolean, an integer or a word.
func (f Fields) True(name string) bool { return f[name] == "1" || strings.EqualFold(f[name], "true") }

// A Fault is the other end's report that it could not carry out a call.
type Fault = kolo.FaultError

// EncodeCall writes a call. Its parameter is Fields, or a Go struct with `xmlrpc` tags that holds
// no maps.
func EncodeCall(method string, parameter any) ([]byte, error) {
	if fields, ok := parameter.(Fields); ok {
		escaped := make(Fields, len(fields))
		for name, value := range fields {
			escaped[escape(name)] = value
		}
		parameter = escaped
	}
	return kolo.EncodeMethodCall(escape(method), parameter)
}

// A Lengthy result writes some <member> elements itself, since the library is slow at long lists.
type Lengthy interface{ AppendMembers(xml []byte) []byte }

// encodeValue returns the <value> element for what EncodeCall accepts.
func encodeValue(value any) ([]byte, error) {
	call, err := EncodeCall("", value)
	if err != nil {
		return nil, err
	}
	_, rest, _ := bytes.Cut(call, []byte("<param>"))
	rest = bytes.TrimSuffix(rest, []byte("</param></params></methodCall>"))
	if lengthy, ok := value.(Lengthy); ok {
		const end = "</struct></value>"
		rest = append(lengthy.AppendMembers(bytes.TrimSuffix(rest, []byte(end))), end...)
	}
	return rest, nil
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder does not fail
	return escaped.String()
}

// DecodeCall reads a call's method and first parameter. The caller bounds the size of r.
func DecodeCall(r io.Reader) (method string, parameter Fields, err error) {
	call, err := normalise(r, true)
	if err != nil {
		return "", nil, err
	}
	if call.root != "methodCall" {
		return "", nil, fmt.Errorf("<%s> is not an XML-RPC call", call.root)
	}
	if call.value.Len() > 0 {
		err = kolo.Response(call.value.Bytes()).Unmarshal(&parameter)
	}
	return call.method, parameter, err
}

// DecodeResponse reads a response into a *Fields or a pointer to a tagged struct. A fault is returned
// as a Fault. The caller bounds the size of r.
func DecodeResponse(r io.Reader, result any) error {
	_, asText := result.(*Fields)
	response, err := normalise(r, asText)
	if err != nil {
		return err
	}
	if response.root != "methodResponse" || response.value.Len() == 0 {
		return errors.New("the answer is not an XML-RPC response")
	}
	value := kolo.Response(response.value.Bytes())
	if !response.fault {
		return value.Unmarshal(result)
	}
	var fault Fault
	if err := value.Unmarshal(&fault); err != nil {
		return err
	}
	return fault
}
