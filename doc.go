// Package sigmoidnet fits sums of sigmoids.
package sigmoidnet
