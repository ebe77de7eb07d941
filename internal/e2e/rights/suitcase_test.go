package rights_test

import (
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/inventory"
)

// Each method is aimed at what is in the owner's suitcase, and then at what is not.

func suitcase(s *scene) uuid.UUID { return s.owner.Login.Folder(suitcaseFolder) }

func newShelf(s *scene) uuid.UUID {
	id := uuid.New()
	s.does(s.owner, "CreateInventoryFolder", send{"FolderID": id, "ParentID": suitcase, "Type": -1, "Name": private})
	return id
}

var shelf, secondShelf = fresh(newShelf), fresh(newShelf)

// binned was put in the trash at home.
var binned = fresh(func(s *scene) uuid.UUID { return s.writeNote(s.owner.Login.Folder(int(inventory.Trash))).ItemID })

func folderRecord(id, parent value) fields {
	return fields{"ID": id, "ParentID": parent, "Owner": ownerID, "Name": novel, "Type": -1, "Version": 1}
}

func itemRecord(id, in value) fields {
	record := fields{
		"ID": id, "Folder": in, "AssetID": packedAsset, "Owner": ownerID, "CreatorId": ownerID, "Name": novel,
		"AssetType": notecardType, "InvType": notecardType,
	}
	for _, name := range []string{"Flags", "CreationDate", "SaleType", "SalePrice", "GroupPermissions", "EveryOnePermissions"} {
		record[name] = 0
	}
	for _, name := range []string{"BasePermissions", "CurrentPermissions", "NextPermissions"} {
		record[name] = 0x7fffffff
	}
	return record
}

var someRights = holds(func(s *scene) bool {
	return s.actor.tap.has("<RESULT>") && !s.actor.tap.has("<RESULT>0<") && !s.actor.tap.has("<RESULT>False")
})

var suitcaseRows = []row{
	{"xinventory GETROOTFOLDER", owner, fields{}, told(suitcase)},
	{"xinventory GETFOLDERFORTYPE", owner, fields{"TYPE": suitcaseFolder}, told(suitcase)},
	{"xinventory GETFOLDERFORTYPE", nobody, fields{"TYPE": objectsFolder}, told("Objects")},
	{"xinventory GETFOLDER", owner, fields{"ID": shelf}, told(private)},
	{"xinventory GETFOLDER", nobody, fields{"ID": folder}, told(private)},
	{"xinventory GETINVENTORYSKELETON", owner, given(shelf, fields{}), told(shelf)},
	{"xinventory GETINVENTORYSKELETON", nobody, given(folder, fields{}), told(folder)},
	{"xinventory GETFOLDERCONTENT", owner, given(packed, fields{"FOLDER": suitcase}), told(packedItem)},
	{"xinventory GETFOLDERCONTENT", nobody, given(note, fields{"FOLDER": folder}), told(note)},
	{"xinventory GETFOLDERITEMS", owner, given(packed, fields{"FOLDER": suitcase}), told(packedItem)},
	{"xinventory GETFOLDERITEMS", nobody, given(note, fields{"FOLDER": folder}), told(note)},
	{"xinventory GETMULTIPLEFOLDERSCONTENT", owner, given(packed, fields{"FOLDERS": suitcase}), told(packedItem)},
	{"xinventory GETMULTIPLEFOLDERSCONTENT", nobody, given(note, fields{"FOLDERS": joined(suitcase, ",", folder)}), told(note)},
	{"xinventory GETITEM", owner, fields{"ID": packedItem}, told(private)},
	{"xinventory GETITEM", nobody, fields{"ID": note}, told(private)},
	{"xinventory GETMULTIPLEITEMS", owner, fields{"ITEMS": packedItem}, told(packedAsset)},
	{"xinventory GETMULTIPLEITEMS", nobody, fields{"ITEMS": joined(packedItem, ",", note)}, told(noteAsset)},
	{"xinventory GETASSETPERMISSIONS", owner, fields{"ASSET": packedAsset}, someRights},
	{"xinventory GETASSETPERMISSIONS", nobody, fields{"ASSET": noteAsset}, someRights},

	{"xinventory ADDFOLDER", owner, folderRecord(newID, suitcase), changed},
	{"xinventory ADDFOLDER", nobody, folderRecord(newID, folder), changed},
	{"xinventory UPDATEFOLDER", owner, folderRecord(shelf, suitcase), changed},
	{"xinventory UPDATEFOLDER", nobody, folderRecord(folder, suitcase), changed},
	{"xinventory MOVEFOLDER", owner, fields{"ID": secondShelf, "ParentID": shelf}, changed},
	{"xinventory MOVEFOLDER", nobody, fields{"ID": folder, "ParentID": suitcase}, changed},
	{"xinventory MOVEFOLDER", nobody, fields{"ID": shelf, "ParentID": folder}, changed},
	{"xinventory DELETEFOLDERS", owner, fields{"FOLDERS[]": shelf}, changed},
	{"xinventory DELETEFOLDERS", nobody, fields{"FOLDERS[]": folder}, changed},
	{"xinventory ADDITEM", owner, itemRecord(newID, suitcase), changed},
	{"xinventory ADDITEM", nobody, itemRecord(newID, folder), changed},
	{"xinventory UPDATEITEM", owner, itemRecord(packedItem, suitcase), changed},
	{"xinventory UPDATEITEM", nobody, itemRecord(note, suitcase), changed},
	{"xinventory MOVEITEMS", owner, fields{"IDLIST[]": packedItem, "DESTLIST[]": shelf}, changed},
	{"xinventory MOVEITEMS", nobody, fields{"IDLIST[]": note, "DESTLIST[]": suitcase}, changed},
	{"xinventory MOVEITEMS", nobody, fields{"IDLIST[]": packedItem, "DESTLIST[]": folder}, changed},
	{"xinventory MOVEITEMS", nobody, fields{"IDLIST[]": binned, "DESTLIST[]": suitcase}, changed},
	{"xinventory DELETEITEMS", owner, fields{"ITEMS[]": packedItem}, changed},
	{"xinventory DELETEITEMS", nobody, fields{"ITEMS[]": note}, changed},
}
