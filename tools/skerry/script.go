package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/scratch"
	"github.com/skerry-grid/skerry/region/script/syntax"
	"github.com/skerry-grid/skerry/region/script/world"
)

type scriptCommands struct {
	Check scriptCheck `cmd:"" help:"Compile LSL scripts, and show their mistakes."`
	Try   scriptRun   `cmd:"" name:"run" help:"Run an LSL script in a scratch region, and print its chat."`
}

type scriptCheck struct {
	Files []string `arg:"" name:"file"`
}

func (cmd *scriptCheck) Run(c *console) (err error) {
	for _, path := range cmd.Files {
		if _, failure := c.checkScript(path); failure != nil {
			err = failure
		}
	}
	return err
}

// checkScript prints a file's mistakes, and the functions that it calls and this grid lacks.
func (c *console) checkScript(path string) (source string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), syntax.MaxSource+1))
	if err != nil {
		return "", err
	}
	program, mistakes := compiler.Compile(string(text))
	for _, mistake := range mistakes {
		fmt.Fprintf(c.errOut, "%s:%d:%d: %s\n", path, mistake.Line, mistake.Column, mistake.Message)
	}
	if mistakes != nil {
		return "", fmt.Errorf("%s does not compile", path)
	}
	for _, f := range program.Calls {
		if standing := world.StandingOf(f); standing == world.Missing {
			fmt.Fprintf(c.errOut, "%s: warning: %s is not available, and does nothing\n", path, f.Name)
		} else if standing == world.Unavailable {
			fmt.Fprintf(c.errOut, "%s: warning: %s belongs to a system that is absent here, and answers accordingly\n", path, f.Name)
		}
	}
	return string(text), nil
}

type scriptRun struct {
	File string        `arg:""`
	For  time.Duration `default:"1h" help:"The most time that may pass on the fake clock."`
}

func (cmd *scriptRun) Run(ctx context.Context, c *console) error {
	source, err := c.checkScript(cmd.File)
	if err != nil {
		return err
	}
	r := scratch.New(func(_ uuid.UUID, notice world.Notice) {
		switch notice := notice.(type) {
		case world.Line:
			fmt.Fprintln(c.out, notice.Text)
		case world.Problem:
			fmt.Fprintln(c.errOut, notice.Text)
		}
	})
	item := r.Item(filepath.Base(cmd.File), asset.Script, source)
	o, err := r.Build(item)
	if err != nil {
		return err
	}
	if !r.Settle(ctx, cmd.For) && ctx.Err() == nil {
		return fmt.Errorf("the script was still at work after %v on the fake clock; --for sets that limit", cmd.For)
	}
	r.Do(func(tx *region.Tx) {
		if r.Scripts.Failed(tx, o.Root(), item.ID) {
			err = fmt.Errorf("%s ended in a fault", cmd.File)
		}
	})
	return err
}
