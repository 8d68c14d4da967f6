package sigmoidnet

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/x/sigmoidnet/internal/kernel"
)

// descent is the two halves of Train's update, the gradient and the step.
// Under this package's rules, a gradient in float32 is never widened.
type descent struct {
	kernel.Update
	loss *Loss
	work *workspace
	opt  Optimizer
	rule interface{ step(*kernel.Update) } // Set if the gradient stays in float32.
}

func newDescent(loss *Loss, work *workspace, opt Optimizer) descent {
	d := descent{Update: kernel.Update{Theta: loss.Model.theta}, loss: loss, work: work, opt: opt}
	if work.Narrows() {
		switch o := opt.(type) { // Not a type that embeds one, which may have its own Step.
		case *SGD:
			d.rule = o
		case *Adam:
			d.rule = o
		}
	}
	if d.rule == nil {
		d.Grad = resize(&work.grad, len(d.Theta))
	}
	return d
}

// beginEpoch takes in whatever a callback has done to θ.
func (d *descent) beginEpoch() {
	if d.rule != nil {
		d.Narrow()
	}
}

// gradient works out g on the given rows, or on all if rows is nil, and returns their loss.
func (d *descent) gradient(rows []int) float64 {
	if d.rule == nil {
		return d.work.mean(d.Grad, d.Theta, rows) + penalty(d.loss, d.Grad, d.Theta)
	}
	return d.work.Mean32(d.Grad32, d.Theta32, rows, d.work.count(rows), d.work.meanWeight) + penalty(d.loss, d.Grad32, d.Theta32)
}

func (d *descent) step() {
	if d.rule == nil {
		d.opt.Step(d.Theta, d.Grad)
	} else {
		d.rule.step(&d.Update)
	}
}

// mustStep panics unless θ, the gradient and a rule's state are of one length.
func mustStep(theta, grad []float64, state *kernel.Average) {
	mustLen("grad", len(grad), len(theta))
	if n := state.Len(); n != 0 {
		mustLen("the optimizer's state", n, len(theta))
	}
}

// checkOptimizer checks the settings of this package's rules, and that their
// state suits a θ of length n.
func checkOptimizer(opt Optimizer, n int) error {
	if isNil(opt) {
		return errors.New("sigmoidnet: the optimizer is nil")
	}
	checkState := func(state *kernel.Average) error {
		if state.Len() != 0 && state.Len() != n {
			return fmt.Errorf("sigmoidnet: the optimizer has been used on %d parameters, but the model has %d", state.Len(), n)
		}
		return nil
	}
	switch o := opt.(type) {
	case *SGD:
		return cmp.Or(checkNonNegative("SGD.Rate", o.Rate), checkFraction("SGD.Momentum", o.Momentum), checkState(&o.v))
	case *Adam:
		return cmp.Or(checkNonNegative("Adam.Rate", o.Rate), checkFraction("Adam.Beta1", o.Beta1),
			checkFraction("Adam.Beta2", o.Beta2), checkNonNegative("Adam.Epsilon", o.Epsilon),
			checkNonNegative("Adam.WeightDecay", o.WeightDecay), checkState(&o.m))
	}
	return nil
}

// forget drops the averages of this package's rules, which a diverged run has ruined.
func forget(opt Optimizer) {
	switch o := opt.(type) {
	case *SGD:
		o.v = kernel.Average{}
	case *Adam:
		o.m, o.v, o.share1, o.share2 = kernel.Average{}, kernel.Average{}, 0, 0
	}
}
