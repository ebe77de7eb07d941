package main

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func definedMessages(t *testing.T) []message {
	t.Helper()
	messages, err := parse(definitions)
	if err != nil {
		t.Fatal(err)
	}
	return messages
}

func TestGeneratedCodeIsCurrent(t *testing.T) {
	want, err := generate(definedMessages(t))
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../lludp/msg/messages_gen.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Error("messages_gen.go is out of date: run go generate ./lludp/msg")
	}
}

func TestFaultyDefinitionsNameTheirLine(t *testing.T) {
	for _, text := range []string{"\n\tData X:u8", "\nPing", "\nPing xyz", "Ping 01\n\tData X:u9", "Ping 01\n\tData[two] X:u8"} {
		if _, err := parse(text); err == nil || !strings.HasPrefix(err.Error(), "line 2:") {
			t.Errorf("parse(%q) = %v", text, err)
		}
	}
}

// templateWords spells a message as the viewer's template would, without braces, trust or deprecation.
func templateWords(m message) string {
	frequency, number := "Fixed", m.number
	switch {
	case number < 0xff:
		frequency = "High"
	case number < 0xffff:
		frequency, number = "Medium", number&0xff
	case number < 0xffffff00:
		frequency, number = "Low", number&0xffff
	}
	words := fmt.Sprintf(" %s %s %d %s", m.name, frequency, number, map[bool]string{true: "Zerocoded", false: "Unencoded"}[m.zerocoded])
	types := strings.NewReplacer("TEXT", "Variable ", "BYTES", "Variable ", "RAW", "Fixed ", "VEC3D", "LLVector3d", "VEC", "LLVector",
		"QUAT", "LLQuaternion", "UUID", "LLUUID", "IP", "IPADDR", "PORT", "IPPORT")
	for _, b := range m.blocks {
		if len(b.fields) == 0 { // it exists only on the event queue
			continue
		}
		repeat, named := map[int]string{counted: "Variable", 1: "Single"}[b.repeat]
		if !named {
			repeat = fmt.Sprint("Multiple ", b.repeat)
		}
		words += " " + b.name + " " + repeat
		for _, f := range b.fields {
			words += " " + f.name + " " + types.Replace(strings.ToUpper(f.kind))
		}
	}
	return words
}

func TestDefinitionsMatchTheViewersTemplate(t *testing.T) {
	path := os.Getenv("SKERRY_MESSAGE_TEMPLATE")
	if path == "" {
		t.Skip("set SKERRY_MESSAGE_TEMPLATE to a viewer's message_template.msg")
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	template := regexp.MustCompile(`//.*|[{}]|\b((Not)?Trusted|(UDP)?Deprecated|UDPBlackListed)\b`).ReplaceAllString(string(file), " ")
	template = regexp.MustCompile(`0x[0-9A-F]+`).ReplaceAllStringFunc(template, func(hex string) string {
		number, _ := strconv.ParseUint(hex, 0, 32)
		return fmt.Sprint(number)
	})
	template = strings.Join(strings.Fields(template), " ")
	template = regexp.MustCompile(` \w+ (High|Medium|Low|Fixed) \d+ (Zerocoded|Unencoded)`).ReplaceAllString(template, "\n$0") + "\n"
	for _, m := range definedMessages(t) {
		if words := templateWords(m); !strings.Contains(template, "\n"+words+"\n") {
			t.Errorf("the template has nothing like:%s", words)
		}
	}
}
