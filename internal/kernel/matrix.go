package kernel

import (
	"unsafe"

	"gonum.org/v1/gonum/mat"
)

// Matrix is a mat.Matrix with its storage laid open, where gonum allows that.
// Element (i, j) is Data[i*RowStride+j*ColStride].
type Matrix struct {
	Data                 []float64
	Rows, Cols           int
	RowStride, ColStride int

	opaque mat.Matrix // Set instead of Data for any other kind of matrix.
}

// View returns x as a Matrix, without copying it.
func View(x mat.Matrix) Matrix {
	switch x := x.(type) {
	case *mat.Dense:
		raw := x.RawMatrix()
		return Matrix{Data: raw.Data, Rows: raw.Rows, Cols: raw.Cols, RowStride: raw.Stride, ColStride: 1}
	case *mat.VecDense:
		raw := x.RawVector()
		return Matrix{Data: raw.Data, Rows: raw.N, Cols: 1, RowStride: raw.Inc, ColStride: 1}
	case mat.Transpose:
		if t := View(x.Matrix); t.opaque == nil {
			return t.T()
		}
	}
	rows, cols := x.Dims()
	return Matrix{Rows: rows, Cols: cols, opaque: x}
}

// NewMatrix returns the matrix whose rows lie end to end in data, which is
// allocated if it is nil.
func NewMatrix(rows, cols int, data []float64) Matrix {
	if data == nil {
		data = make([]float64, rows*cols)
	}
	return Matrix{Data: data, Rows: rows, Cols: cols, RowStride: cols, ColStride: 1}
}

// T returns the transpose of m, which must have Data.
func (m Matrix) T() Matrix {
	return Matrix{Data: m.Data, Rows: m.Cols, Cols: m.Rows, RowStride: m.ColStride, ColStride: m.RowStride}
}

// Is reports whether m and o are the same view of the same memory.
func (m *Matrix) Is(o *Matrix) bool {
	// Comparing the interfaces with == would panic on a type such as [][]float64.
	words := func(x *mat.Matrix) [2]unsafe.Pointer { return *(*[2]unsafe.Pointer)(unsafe.Pointer(x)) }
	return unsafe.SliceData(m.Data) == unsafe.SliceData(o.Data) && words(&m.opaque) == words(&o.opaque) &&
		m.Rows == o.Rows && m.Cols == o.Cols && m.RowStride == o.RowStride && m.ColStride == o.ColStride
}

// ByRows reports whether each row of m is a slice of Data.
func (m Matrix) ByRows() bool { return m.opaque == nil && (m.ColStride == 1 || m.Cols == 1) }

// Row returns row i of m, which must be ByRows.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.RowStride:][:m.Cols] }

// Clone returns a copy of m that is ByRows.
func (m Matrix) Clone() Matrix {
	c := NewMatrix(m.Rows, m.Cols, nil)
	m.CopyTo(c.Data, c.RowStride)
	return c
}

// CopyTo copies the rows of m to dst, the given stride apart.
func (m Matrix) CopyTo(dst []float64, stride int) {
	const block = 64 // Keeps a transposition in the cache.
	for lo := 0; lo < m.Rows; lo += block {
		load(dst[lo*stride:], stride, &m, nil, lo, min(block, m.Rows-lo))
	}
}

// FindNonFinite returns the place of the first NaN or infinity in m, or -1, -1.
func (m Matrix) FindNonFinite() (i, j int) {
	if m.ByRows() && m.RowStride == m.Cols {
		if k := FindNonFinite(m.Data[:m.Rows*m.Cols]); k >= 0 {
			return k / m.Cols, k % m.Cols
		}
		return -1, -1
	}
	block := min(max(1, 4096/m.Cols), m.Rows)
	buf := make([]float64, block*m.Cols)
	for lo := 0; lo < m.Rows; lo += block {
		n := min(block, m.Rows-lo)
		load(buf, m.Cols, &m, nil, lo, n)
		if k := FindNonFinite(buf[:n*m.Cols]); k >= 0 {
			return lo + k/m.Cols, k % m.Cols
		}
	}
	return -1, -1
}

// inOrder lists as many rows as a block can have.
var inOrder = func() (rows [maxBlock]int) {
	for i := range rows {
		rows[i] = i
	}
	return rows
}()

// load copies n rows of x to dst: those listed in rows, which the caller has
// checked, or else those from lo on. Only a matrix that is ByRows takes a list.
func load[T Float](dst []T, ldd int, x *Matrix, rows []int, lo, n int) {
	switch {
	case rows != nil:
		gather(dst, ldd, x.Data, x.RowStride, rows, n, x.Cols)
	case x.ByRows():
		gather(dst, ldd, x.Data[lo*x.RowStride:], x.RowStride, nil, n, x.Cols)
	case x.opaque == nil:
		for j := 0; j < x.Cols; j += maxBlock {
			gatherT(dst[j:], ldd, x.Data[j*x.ColStride+lo:], x.ColStride, inOrder[:min(maxBlock, x.Cols-j)], n)
		}
	default:
		loadOpaque(dst, ldd, 1, x, lo, n)
	}
}

// loadT is like load, but makes each row a column of dst.
func loadT[T Float](dst []T, ldd int, x *Matrix, rows []int, lo, n int) {
	switch {
	case rows != nil:
		gatherT(dst, ldd, x.Data, x.RowStride, rows, x.Cols)
	case x.ByRows():
		gatherT(dst, ldd, x.Data[lo*x.RowStride:], x.RowStride, inOrder[:n], x.Cols)
	case x.opaque == nil:
		gather(dst, ldd, x.Data[lo:], x.ColStride, nil, x.Cols, n)
	default:
		loadOpaque(dst, 1, ldd, x, lo, n)
	}
}

func loadOpaque[T Float](dst []T, rowStride, colStride int, x *Matrix, lo, n int) {
	for i := range n {
		for j := range x.Cols {
			dst[i*rowStride+j*colStride] = T(x.opaque.At(lo+i, j))
		}
	}
}

// AddProduct adds a·b to c, many times faster than gonum where there are vector
// kernels. All three must have Data, and b and c must be ByRows.
func AddProduct(c, a, b Matrix) {
	if a.Rows != c.Rows || a.Cols != b.Rows || b.Cols != c.Cols || !b.ByRows() || !c.ByRows() {
		panic(mat.ErrShape)
	}
	const block = 96 // Keeps a panel of b in the cache, and each call short.
	for i := 0; i < c.Rows && c.Cols > 0; i += block {
		for p := 0; p < a.Cols; p += block {
			mul(c.Data[i*c.RowStride:], c.RowStride, a.Data[i*a.RowStride+p*a.ColStride:], a.RowStride, a.ColStride,
				b.Data[p*b.RowStride:], b.RowStride, min(block, c.Rows-i), c.Cols, min(block, a.Cols-p), true)
		}
	}
}

// MulVec sets dst to a·v, where a is ByRows.
func MulVec(dst []float64, a Matrix, v []float64) {
	const block = 1024 // Keeps each call short.
	for i := 0; i < a.Rows; i += block {
		dot(dst[i:], 0, v, 0, a.Data[i*a.RowStride:], a.RowStride, 1, min(block, a.Rows-i), a.Cols, false)
	}
}
