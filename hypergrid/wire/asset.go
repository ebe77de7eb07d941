package wire

import (
	"encoding/base64"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/net/html/charset"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/bounded"
)

const (
	// MaxAssetDocument is the size of the largest asset once it is encoded.
	MaxAssetDocument = asset.MaxSize/3*4 + 4096
	maxAssetName     = 64 // bytes
	// The elements and attributes of a document. An asset has about 15, and an item 22.
	maxAssetParts, maxParts = 256, 1 << 20
)

// assetDocument has its members in the order in which OpenSimulator writes them.
type assetDocument struct {
	XMLName   xml.Name `xml:"AssetBase"`
	Data      string
	FullID    ID `xml:"FullID>Guid"`
	ID        string
	Name      string
	Type      int8
	CreatorID string
}

// EncodeAsset writes an asset. Creator is an id, or "id;home URL;First Last".
func EncodeAsset(a asset.Asset, creator string) []byte {
	return Document(assetDocument{
		Data: base64.StdEncoding.EncodeToString(a.Data), FullID: ID(a.ID), ID: a.ID.String(),
		Name: Line(a.Name, maxAssetName), Type: int8(a.Type), CreatorID: creator,
	})
}

// DecodeAsset reads an asset. The caller bounds the size of r.
func DecodeAsset(r io.Reader) (a asset.Asset, err error) {
	var document assetDocument
	if err := Decode(bounded.XML(r, maxAssetParts), &document); err != nil {
		return a, err
	}
	a.ID, a.Type, a.Name = document.FullID.UUID(), asset.Type(document.Type), Line(document.Name, maxAssetName)
	if a.ID == uuid.Nil {
		return a, errors.New("the asset has no id")
	}
	creator, _, _ := strings.Cut(document.CreatorID, ";")
	a.CreatorID = agent.ParseID(creator) // OpenSimulator puts other things there too
	a.Data, err = base64.StdEncoding.DecodeString(strings.TrimSpace(document.Data))
	return a, err
}

// AssetIDs asks which assets a grid has, and AssetsExist answers in the same order.
type (
	AssetIDs struct {
		XMLName xml.Name `xml:"ArrayOfString"`
		IDs     []ID     `xml:"string"`
	}
	AssetsExist struct {
		XMLName xml.Name `xml:"ArrayOfBoolean"`
		Exist   []bool   `xml:"boolean"`
	}
)

// StoredAsset answers a grid that has sent an asset.
type StoredAsset struct {
	XMLName xml.Name `xml:"string"`
	ID      ID       `xml:",chardata"`
}

// Document writes one of this package's XML types.
func Document[T any](value T) []byte {
	body, _ := xml.Marshal(value) // they hold nothing that cannot be written
	return append([]byte(strings.TrimSpace(xml.Header)), body...)
}

// Decode reads one of this package's XML types. The caller bounds the size of r.
func Decode[T any](r io.Reader, value *T) error {
	decoder := xml.NewDecoder(bounded.XML(r, maxParts))
	decoder.CharsetReader = charset.NewReaderLabel
	return decoder.Decode(value)
}
