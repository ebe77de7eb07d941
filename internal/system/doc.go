// Package system asks the operating system how much room the server has.
package system
