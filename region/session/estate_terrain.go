package session

import (
	"context"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/terrain"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

// maxRawSide, in metres, keeps a RAW file to 14 MB, which viewers move a kilobyte at a time.
const maxRawSide = 1024

const errRawTooLarge = agent.Refusal("This region is too large for a viewer to move its terrain. The grid's operator can use \"skerry terrain\".")

func (e Estates) changeTerrain(ctx context.Context, o order) error {
	action, file := o.params.text(0), o.params.text(1)
	err := o.Region().Call(ctx, func(tx *region.Tx) error {
		switch {
		case action == "bake":
			tx.Terrain().Bake()
		case !tx.Land().Owns(o.Agent.Identity):
			return land.ErrNotOwner
		case tx.Info().Size > maxRawSide:
			return errRawTooLarge
		}
		return nil
	})
	if err == nil {
		err = o.Region().Save(ctx)
	}
	switch {
	case err != nil:
		return err
	case action == "bake":
		o.Alert("The terrain is baked.")
	case action == "download filename":
		return e.downloadTerrain(ctx, o.Session, file)
	case action == "upload filename":
		e.fetchTerrain(o.Session, file)
	default:
		return agent.Refusef("This grid does not have the terrain tool %q.", action)
	}
	return nil
}

func (e Estates) downloadTerrain(ctx context.Context, s *Session, file string) error {
	ground, err := e.Store.Terrain(ctx, s.Region().Info())
	if err != nil {
		return err
	}
	heights, name := heightmap.Of(ground), uuid.NewString()+".raw"
	if !heightmap.Raw.Holds(heights) {
		s.Alert("A RAW file holds heights from 0 to 508 m. In the file, the ground beyond that is levelled.")
	}
	s.Files().Offer(name, heightmap.Raw.Encode(heights))
	s.Send(&msg.InitiateDownload{
		AgentData: msg.InitiateDownloadAgentData{AgentID: s.Agent.ID},
		FileData:  msg.InitiateDownloadFileData{SimFilename: name, ViewerFilename: file},
	})
	return nil
}

func (e Estates) fetchTerrain(s *Session, file string) {
	s.Files().Fetch(msg.RequestXferXferID{Filename: file}, maxRawSide*maxRawSide*heightmap.RawSampleSize, func(data []byte, err error) {
		s.Later(func(ctx context.Context) error {
			if err != nil {
				return agent.Refusef("The terrain did not arrive: %v.", err)
			}
			heights, err := heightmap.Raw.Decode(data)
			if err != nil {
				return agent.Refusef("That terrain file cannot be used: %v.", err)
			}
			patches, err := heights.Patches(int(s.Region().Info().Size))
			if err != nil {
				return agent.Refusef("That terrain file cannot be used: %v.", err)
			}
			return e.replaceTerrain(ctx, s, patches)
		})
	})
}

func (e Estates) replaceTerrain(ctx context.Context, s *Session, patches []terrain.Edit) error {
	info, news := s.Region().Info(), "The terrain is loaded."
	if err := s.Region().Save(ctx); err != nil {
		return err
	}
	kept, err := e.Keep(ctx, info)
	if err != nil {
		return err
	} else if kept != "" {
		news += " The grid's operator has the old ground in \"" + filepath.Base(kept) + "\"."
	}
	if err = e.Store.LoadTerrain(ctx, info, patches); err == nil {
		s.Alert(news)
	}
	return err
}
