package rights_test

import (
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
)

var (
	// ownNotes has one for each user.
	ownNotes = fresh(func(s *scene) map[people]uuid.UUID {
		notes := map[people]uuid.UUID{}
		for _, u := range s.people[1:] {
			notes[u.role] = s.create(u, u.Login.Folder(suitcaseFolder), notecardType, "Note").ItemID
		}
		notes[stranger] = notes[resident]
		return notes
	})
	activeGesture = fresh(func(s *scene) uuid.UUID {
		s.does(s.owner, "ActivateGestures", send{"ItemID": gesture})
		return gesture(s)
	})
	// gift is one that the owner has yet to answer.
	gift = fresh(func(s *scene) uuid.UUID {
		s.does(s.resident, "ImprovedInstantMessage", send{"Dialog": 4, "ToAgentID": ownerID, "BinaryBucket": octets(int8(notecardType), ownNotes(s)[resident])})
		return s.awaitDialog(s.owner, 4).ID
	})
)

func ownNote(s *scene) uuid.UUID { return ownNotes(s)[s.actor.role] }

var inventoryRows = []row{
	{"FetchInventory", owner, send{"OwnerID": ownerID, "ItemID": note}, told(private)},
	{"FetchInventoryDescendents", owner, given(note, send{"OwnerID": ownerID, "FolderID": folder, "FetchItems": true}), told(private)},
	{"capability FetchInventory2", owner, post{"agent_id": ownerID, "items": each{post{"owner_id": ownerID, "item_id": note}}}, told(private)},
	{"capability FetchLib2", owner, post{"agent_id": ownerID, "items": each{post{"owner_id": ownerID, "item_id": note}}}, told(private)},
	{"capability FetchInventoryDescendents2", owner, given(note, post{"folders": each{post{"owner_id": ownerID, "folder_id": folder}}}), told(private)},
	{"capability FetchLibDescendents2", owner, given(note, post{"folders": each{post{"owner_id": ownerID, "folder_id": folder}}}), told(private)},

	{"CreateInventoryFolder", owner, send{"FolderID": newID, "ParentID": folder, "Type": -1, "Name": "New"}, changed},
	{"CreateInventoryFolder", nobody, send{"FolderID": folder, "ParentID": ownFolder, "Type": -1, "Name": "New"}, changed},
	{"capability CreateInventoryCategory", owner, post{"folder_id": newID, "parent_id": folder, "name": "New"}, changed},
	{"UpdateInventoryFolder", owner, send{"FolderID": folder, "ParentID": ownFolder, "Type": -1, "Name": "New"}, changed},
	{"MoveInventoryFolder", owner, send{"FolderID": folder, "ParentID": ownFolder}, changed},
	{"RemoveInventoryFolder", owner, send{"FolderID": folder}, changed},
	{"RemoveInventoryObjects", owner, send{"FolderID": secondFolder, "ItemID": note}, changed},
	{"PurgeInventoryDescendents", owner, given(note, send{"FolderID": folder}), changed},

	{"CreateInventoryItem", owner, send{"FolderID": folder, "Type": notecardType, "InvType": notecardType, "Name": "New"}, changed},
	{"LinkInventoryItem", owner, send{"FolderID": ownFolder, "OldItemID": note, "Type": 24, "Name": "Link"}, told("UpdateCreateInventoryItem", note)},
	{"LinkInventoryItem", owner, send{"FolderID": folder, "OldItemID": ownNote, "Type": 24, "Name": "Link"}, changed},
	{"CopyInventoryItem", owner, send{"OldAgentID": ownerID, "OldItemID": note, "NewFolderID": ownFolder}, changed},
	{"CopyInventoryItem", owner, send{"OldItemID": ownNote, "NewFolderID": folder}, changed},
	{"UpdateInventoryItem", owner, send{"ItemID": note, "OwnerID": ownerID, "FolderID": folder, "Name": "New"}, changed},
	{"MoveInventoryItem", owner, send{"ItemID": note, "FolderID": ownFolder}, changed},
	{"MoveInventoryItem", owner, send{"ItemID": ownNote, "FolderID": folder}, changed},
	{"ChangeInventoryItemFlags", owner, send{"ItemID": note, "Flags": 1}, changed},
	{"RemoveInventoryItem", owner, send{"ItemID": note}, changed},
	{"ActivateGestures", owner, send{"ItemID": gesture}, changed},
	{"DeactivateGestures", owner, send{"ItemID": activeGesture}, changed},
	{"capability CopyInventoryFromNotecard", owner, post{"notecard-id": parcelPost, "item-id": boxed, "folder-id": ownFolder}, changed},

	{"dialog 4", owner, send{"ToAgentID": newcomerID, "BinaryBucket": octets(int8(notecardType), note)}, changed},
	{"dialog 4", owner, given(note, send{"ToAgentID": newcomerID, "BinaryBucket": octets(int8(asset.Folder), folder)}), changed},
	{"dialog 5", owner, send{"ID": gift}, changed},
	{"dialog 6", owner, send{"ID": gift}, changed},
}
