package target

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/spelling"
)

// An OptionError reports a chip or a feature that is not known.
type OptionError struct{ Message string }

func (e *OptionError) Error() string { return e.Message }

// Names returns the names of the supported chips.
func Names() []string {
	names := make([]string, len(Chips))
	for i := range Chips {
		names[i] = Chips[i].Name
	}
	return names
}

// Configure returns a chip with features switched on or off. They are spelled "xnack", "+xnack" or "xnack+",
// and with a minus likewise, and may follow the name after colons.
func Configure(name string, features []string) (*Chip, error) {
	parts := strings.Split(name, ":")
	chip := Lookup(parts[0])
	if chip == nil {
		return nil, &OptionError{fmt.Sprintf("unknown chip %q%s: the chips are %s", parts[0], spelling.Hint(parts[0], Names()), strings.Join(Names(), ", "))}
	}
	for _, feature := range append(parts[1:], features...) {
		on := !strings.HasPrefix(feature, "-") && !strings.HasSuffix(feature, "-")
		if !chip.set(strings.Trim(feature, "+-"), on) {
			return nil, &OptionError{fmt.Sprintf("%s does not support the feature %q", chip.Name, feature)}
		}
	}
	return chip, nil
}

// set switches a feature, and reports whether the chip can run that way.
func (c *Chip) set(feature string, on bool) bool {
	switch feature {
	case "wave64", "wavefrontsize64":
		return c.setWaveSize(on)
	case "wave32", "wavefrontsize32":
		return c.setWaveSize(!on)
	case "cumode": // the only mode before gfx10
		if c.Generation >= GFX10 {
			c.switchFeature(CUMode, on)
		}
		return c.Vendor == AMD
	case "xnack":
		return c.fix(XNACK, on)
	case "sramecc":
		return c.fix(SRAMECC, on)
	}
	if digits, ok := strings.CutPrefix(feature, "ptx"); ok && on && c.Vendor == NVIDIA { // the least version to write
		version, err := strconv.Atoi(digits)
		if err != nil || version < c.PTX || version > 99 {
			return false
		}
		c.PTX = version
		return true
	}
	return false
}

func (c *Chip) setWaveSize(wide bool) bool {
	size := 32
	if wide {
		size = 64
	}
	if c.Generation >= GFX10 {
		c.WaveSize = size
	}
	return c.WaveSize == size
}

// fix settles a mode that the code would otherwise leave open. One that the chip lacks is always off.
func (c *Chip) fix(mode Features, on bool) bool {
	if (c.Features|c.Fixed)&mode == 0 {
		return !on
	}
	c.Fixed |= mode
	c.switchFeature(mode, on)
	return true
}

func (c *Chip) switchFeature(f Features, on bool) {
	c.Features &^= f
	if on {
		c.Features |= f
	}
}
