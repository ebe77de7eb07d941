package caps_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/caps/capstest"
	"github.com/skerry-grid/skerry/internal/agent"
)

// Firestorm takes each of these to be off, or 0, unless it is named.
func TestViewersMayUploadWearAndAnimateMeshes(t *testing.T) {
	server := caps.NewServer(prometheus.NewRegistry())
	caps.Features{MapAddress: func(agent.Session) string { return "" }}.Offer(server)
	features := capstest.Connect(t, server, someone(), uuid.New()).Get("SimulatorFeatures", "")
	for _, name := range []string{"MeshUploadEnabled", "MeshRezEnabled", "BakesOnMeshEnabled"} {
		if !features.Bool(name) {
			t.Errorf("%s is off", name)
		}
	}
	for _, name := range []string{"AnimatedObjectMaxTris", "MaxAgentAnimatedObjectAttachments"} {
		if features.Map("AnimatedObjects").Int(name) <= 0 {
			t.Errorf("%s allows none", name)
		}
	}
}
