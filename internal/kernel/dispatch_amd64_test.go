//go:build !purego && !noasm && gc

package kernel

import "testing"

func TestTheOtherMakersDivision(t *testing.T) {
	fastDivider = !fastDivider
	defer func() { fastDivider = !fastDivider }()
	t.Run("primitives", TestPrimitives)
	t.Run("accuracy", TestSigmoidAccuracy)
	t.Run("limits", TestActivationLimits)
}
