// Package dominance tells which nodes of a graph lie on every path from its root to another.
//
// It is Lengauer and Tarjan's simple algorithm ("A fast algorithm for finding dominators in a flowgraph",
// 1979): n log n on any graph, so that no input can make the verifier slow. It works on plain numbers, because the
// verifier is below package analysis, whose tree needs IR that is known to be sound.
package dominance

import "github.com/simtc/simtc/internal/slab"

// A Tree is filled by Reset and AddEdge, and answers after Build. It can be used again.
type Tree struct {
	nodes    []node
	edges    []edge   // from 1
	vertices []vertex // the nodes that the root reaches, in depth-first order from 1
	stack    []int32
}

type node struct{ firstOut, firstIn, vertex int32 }

type edge struct{ from, to, nextOut, nextIn int32 }

type vertex struct {
	node, parent, semi, idom int32
	ancestor, best           int32 // the forest with compressed paths
	bucket, nextInBucket     int32
	first, size              int32 // the interval of its subtree among the dominators
}

// Reset starts a graph with nodes from 0 up to n, and no edges.
func (t *Tree) Reset(n int) {
	t.nodes = slab.Zeroed(t.nodes, n)
	t.edges = append(slab.Grown(t.edges[:0], 2*n), edge{})
}

// AddEdge adds an edge.
func (t *Tree) AddEdge(from, to int32) {
	t.edges = append(t.edges, edge{from, to, t.nodes[from].firstOut, t.nodes[to].firstIn})
	t.nodes[from].firstOut = int32(len(t.edges) - 1)
	t.nodes[to].firstIn = int32(len(t.edges) - 1)
}

// Build finds the dominators.
func (t *Tree) Build(root int32) {
	t.search(root)
	vs := t.vertices
	for w := int32(len(vs) - 1); w > 1; w-- {
		for e := t.nodes[vs[w].node].firstIn; e != 0; e = t.edges[e].nextIn {
			if v := t.nodes[t.edges[e].from].vertex; v != 0 {
				vs[w].semi = min(vs[w].semi, vs[t.eval(v)].semi)
			}
		}
		parent, semi := vs[w].parent, vs[w].semi
		vs[w].nextInBucket, vs[semi].bucket, vs[w].ancestor = vs[semi].bucket, w, parent
		for v := vs[parent].bucket; v != 0; v = vs[v].nextInBucket {
			if vs[v].idom = t.eval(v); vs[vs[v].idom].semi >= vs[v].semi {
				vs[v].idom = parent
			}
		}
		vs[parent].bucket = 0
	}
	for w := 2; w < len(vs); w++ {
		if vs[w].idom != vs[w].semi {
			vs[w].idom = vs[vs[w].idom].idom
		}
	}
	t.numberSubtrees()
}

// Reached returns the number of nodes that the root leads to, itself included.
func (t *Tree) Reached() int { return len(t.vertices) - 1 }

// Reaches reports whether the root leads to a node.
func (t *Tree) Reaches(n int32) bool { return t.nodes[n].vertex != 0 }

// Dominates reports whether every path to b, which must be reached, goes through a.
func (t *Tree) Dominates(a, b int32) bool {
	va, vb := &t.vertices[t.nodes[a].vertex], &t.vertices[t.nodes[b].vertex]
	return uint32(vb.first-va.first) < uint32(va.size)
}

// search numbers the nodes depth first. It uses up their lists of outgoing edges.
func (t *Tree) search(root int32) {
	t.vertices = append(slab.Grown(t.vertices[:0], len(t.nodes)+1), vertex{})
	for v := t.visit(root, 0); v != 0; {
		n := &t.nodes[t.vertices[v].node]
		if n.firstOut == 0 {
			v = t.vertices[v].parent
			continue
		}
		e := t.edges[n.firstOut]
		if n.firstOut = e.nextOut; !t.Reaches(e.to) {
			v = t.visit(e.to, v)
		}
	}
}

func (t *Tree) visit(n, parent int32) int32 {
	v := int32(len(t.vertices))
	t.vertices = append(t.vertices, vertex{node: n, parent: parent, semi: v, best: v, size: 1})
	t.nodes[n].vertex = v
	return v
}

// eval returns the vertex with the least semidominator on the way from v up to its root in the forest.
func (t *Tree) eval(v int32) int32 {
	vs := t.vertices
	t.stack = t.stack[:0]
	for u := v; vs[vs[u].ancestor].ancestor != 0; u = vs[u].ancestor {
		t.stack = append(t.stack, u)
	}
	for i := len(t.stack) - 1; i >= 0; i-- {
		u := &vs[t.stack[i]]
		above := &vs[u.ancestor]
		if u.ancestor = above.ancestor; vs[above.best].semi < vs[u.best].semi {
			u.best = above.best
		}
	}
	return vs[v].best
}

// numberSubtrees gives each vertex an interval that holds those of the vertices it dominates.
func (t *Tree) numberSubtrees() {
	vs := t.vertices
	for w := len(vs) - 1; w > 1; w-- {
		vs[w].first = vs[vs[w].idom].size // for now, counted from the dominator's first
		vs[vs[w].idom].size += vs[w].size
	}
	for w := 2; w < len(vs); w++ {
		vs[w].first += vs[vs[w].idom].first
	}
}
