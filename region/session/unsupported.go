package session

import "github.com/skerry-grid/skerry/lludp/msg"

// routeUnsupported covers what viewers offer and Skerry does not have. A user who asked is told so.
func routeUnsupported(r *Router) {
	const noMoney, noGods = "This grid has no money.", "This grid has no god mode. Use the estate tools, or the skerry command."
	for id, reason := range map[msg.ID]string{
		msg.IDMoneyTransferRequest: noMoney, msg.IDParcelBuyPass: noMoney, msg.IDViewerStartAuction: noMoney,
		msg.IDRequestGodlikePowers: noGods,
	} {
		r.add(id, func(s *Session, _ msg.Message) bool {
			s.Alert(reason)
			return true
		})
	}
	// A viewer sends these only in god mode.
	r.Ignore(msg.IDGodKickUser, msg.IDGodlikeMessage, msg.IDGodUpdateRegionInfo, msg.IDParcelGodForceOwner,
		msg.IDParcelGodMarkAsContent, msg.IDEventGodDelete, msg.IDStateSave)
	// These only inform, and a viewer waits for nothing.
	r.Ignore(msg.IDAgentQuitCopy, msg.IDVelocityInterpolateOn, msg.IDVelocityInterpolateOff, msg.IDViewerStats,
		msg.IDRemoveNameValuePair, msg.IDAssetUploadComplete, msg.IDError)
}
