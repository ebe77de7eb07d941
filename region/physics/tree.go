package physics

// tree finds the values whose boxes meet a box or a segment. Node 0 is unused,
// so that 0 means "none" and the zero tree is empty.
type tree[T any] struct {
	nodes      []node
	values     []T // by node; leaves only
	root, free int32
}

type node struct {
	bounds   packedBox
	parent   int32    // or the next free node
	children [2]int32 // zero in a leaf
	height   int32
}

// maxImbalance is how much two siblings' heights may differ. Some slack lets
// the tree be shaped by area; the limit bounds its depth for any input.
const maxImbalance = 3

func (t *tree[T]) allocate(n node, value T) int32 {
	if i := t.free; i != 0 {
		t.free = t.nodes[i].parent
		t.nodes[i], t.values[i] = n, value
		return i
	}
	if len(t.nodes) == 0 {
		t.nodes, t.values = append(t.nodes, node{}), make([]T, 1)
	}
	t.nodes, t.values = append(t.nodes, n), append(t.values, value)
	return int32(len(t.nodes) - 1)
}

func (t *tree[T]) release(i int32) {
	var none T
	t.nodes[i], t.values[i], t.free = node{parent: t.free}, none, i
}

// join makes a parent for two nodes.
func (t *tree[T]) join(a, b int32) int32 {
	var none T
	parent := t.allocate(node{children: [2]int32{a, b}}, none)
	t.nodes[a].parent, t.nodes[b].parent = parent, parent
	t.fit(parent)
	return parent
}

// fill builds an empty tree in linear time from values whose order keeps
// neighbours together.
func (t *tree[T]) fill(values []T, bounds func(T) packedBox) {
	var build func([]T) int32
	build = func(values []T) int32 {
		if len(values) == 1 {
			return t.allocate(node{bounds: bounds(values[0])}, values[0])
		}
		return t.join(build(values[:len(values)/2]), build(values[len(values)/2:]))
	}
	if len(values) > 0 {
		t.root = build(values)
	}
}

// insert returns the leaf by which the value can be removed.
func (t *tree[T]) insert(bounds packedBox, value T) int32 {
	leaf := t.allocate(node{bounds: bounds}, value)
	if t.root == 0 {
		t.root = leaf
		return leaf
	}
	sibling := t.root
	for t.nodes[sibling].height > 0 {
		pair := t.nodes[sibling].children
		if sibling = pair[0]; t.growth(pair[1], &bounds) < t.growth(pair[0], &bounds) {
			sibling = pair[1]
		}
	}
	above := t.nodes[sibling].parent
	t.relink(above, sibling, t.join(sibling, leaf))
	t.repair(above)
	return leaf
}

// growth is the area that putting bounds under node i adds to the tree at least.
func (t *tree[T]) growth(i int32, bounds *packedBox) float32 {
	n := &t.nodes[i]
	area := n.bounds.union(bounds).area()
	if n.height == 0 {
		return area
	}
	return area - n.bounds.area() + bounds.area()
}

func (t *tree[T]) remove(leaf int32) {
	parent := t.nodes[leaf].parent
	t.release(leaf)
	if parent == 0 {
		t.root = 0
		return
	}
	n := t.nodes[parent]
	t.relink(n.parent, parent, n.children[0]^n.children[1]^leaf)
	t.release(parent)
	t.repair(n.parent)
}

// relink gives parent the child next in place of old.
func (t *tree[T]) relink(parent, old, next int32) {
	t.nodes[next].parent = parent
	switch pair := &t.nodes[parent].children; {
	case parent == 0:
		t.root = next
	case pair[0] == old:
		pair[0] = next
	default:
		pair[1] = next
	}
}

func (t *tree[T]) fit(i int32) {
	n := &t.nodes[i]
	a, b := &t.nodes[n.children[0]], &t.nodes[n.children[1]]
	n.bounds, n.height = a.bounds.union(&b.bounds), max(a.height, b.height)+1
}

func (t *tree[T]) repair(i int32) {
	for ; i != 0; i = t.nodes[i].parent {
		t.rotate(i)
		t.fit(i)
	}
}

// rotate swaps the shorter child of i with a child of the taller, if that
// saves area or is needed for balance.
func (t *tree[T]) rotate(i int32) {
	short, tall := t.ordered(i)
	excess := t.nodes[tall].height - t.nodes[short].height
	if t.nodes[tall].height == 0 {
		return
	}
	stays, rises := t.ordered(tall)
	if excess <= maxImbalance {
		with := func(j int32) float32 { return t.nodes[short].bounds.union(&t.nodes[j].bounds).area() }
		if with(rises) < with(stays) {
			stays, rises = rises, stays
		}
		if with(stays) >= t.nodes[tall].bounds.area() {
			return
		}
	}
	t.relink(i, short, rises)
	t.relink(tall, rises, short)
	t.fit(tall)
}

func (t *tree[T]) ordered(i int32) (short, tall int32) {
	pair := t.nodes[i].children
	if t.nodes[pair[0]].height > t.nodes[pair[1]].height {
		return pair[1], pair[0]
	}
	return pair[0], pair[1]
}

// within appends the values whose boxes overlap bounds, until found holds limit.
// Of all that is under a box which is small, if that is set, it takes one value at most.
func (t *tree[T]) within(found []T, bounds *packedBox, limit int, small func(*packedBox) bool) []T {
	if t.root == 0 || !t.nodes[t.root].bounds.overlaps(bounds) {
		return found
	}
	stack := append(make([]int32, 0, 48), t.root)
	for len(stack) > 0 && len(found) < limit {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		n := &t.nodes[i]
		if n.height == 0 {
			found = append(found, t.values[i])
			continue
		}
		for _, child := range &n.children {
			if t.nodes[child].bounds.overlaps(bounds) {
				if stack = append(stack, child); small != nil && small(&n.bounds) {
					break
				}
			}
		}
	}
	return found
}

// crossed appends the values under node i whose boxes a segment meets, until found holds limit.
func (t *tree[T]) crossed(found []T, i int32, start, travel vec, limit int) []T {
	if i == 0 || len(found) >= limit || !t.nodes[i].bounds.crossedBy(start, travel) {
		return found
	}
	n := &t.nodes[i]
	if n.height == 0 {
		return append(found, t.values[i])
	}
	return t.crossed(t.crossed(found, n.children[0], start, travel, limit), n.children[1], start, travel, limit)
}
