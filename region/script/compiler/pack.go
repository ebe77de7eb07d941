package compiler

import "github.com/skerry-grid/skerry/region/script/vm"

// pack moves a program's many small slices into a few exact ones. Left among the syntax tree's
// nodes, which are of the same sizes, they would keep its memory from going back to the system.
func pack(program *vm.Program) {
	var (
		code     []*[]vm.Instruction
		lines    []*[]int32
		sites    []*[]vm.Site
		operands []*[]vm.Operand
	)
	for _, f := range program.Functions {
		code, lines, sites, operands = append(code, &f.Code), append(lines, &f.Lines), append(sites, &f.Sites), append(operands, &f.Params)
		for i := range f.Sites {
			operands = append(operands, &f.Sites[i].Args)
		}
	}
	gather(operands) // before the sites that hold them move
	gather(sites)
	gather(code)
	gather(lines)
}

// gather makes the slices parts of one array.
func gather[T any](parts []*[]T) {
	total := 0
	for _, part := range parts {
		total += len(*part)
	}
	whole := make([]T, total)
	for _, part := range parts {
		n := copy(whole, *part)
		*part, whole = whole[:n:n], whole[n:]
	}
}
