package vm

// RunOnHeap is Run with a nursery that is full from the start.
func (m *Machine) RunOnHeap(fuel int, host Host) (int, error) {
	m.stack.call.used = used{nurseryBytes, nurseryValues}
	return m.Run(fuel, host)
}
