// The library neither bakes nor shows a shape, so these use its messages and capabilities as a viewer would.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { AssetType, Bot, PacketFlags, TextureEntry, UUID, Vector3 } from '@caspertech/node-metaverse';
import { AgentSetAppearanceMessage } from '@caspertech/node-metaverse/dist/lib/classes/messages/AgentSetAppearance';
import { AvatarAppearanceMessage } from '@caspertech/node-metaverse/dist/lib/classes/messages/AvatarAppearance';
import { Message } from '@caspertech/node-metaverse/dist/lib/enums/Message';
import { until } from '../metaverse/harness';

export interface Look {
    sliders: Buffer;
    bakes: { id: UUID; bytes: Buffer }[];
}

type Seen = () => AvatarAppearanceMessage | undefined;

const headBake = 8; // the upper and lower bodies' follow it
const unbaked = new UUID('c228d1cf-4b5d-4ba8-84f4-899a0796aa97');
const sliders = randomBytes(253);
let serial = 1000;

function textureEntry(bakes: UUID[]): Buffer {
    const faces = bakes.flatMap((id, i) => [TextureEntry.getFaceBitfieldBuffer(1 << (headBake + i)), id.getBuffer()]);
    // The other fields are a default and a terminator each: colour, repeats, offsets, rotation, bump, media, glow, material.
    const one = Buffer.from([0, 0, 0x80, 0x3f, 0]);
    return Buffer.concat([unbaked.getBuffer(), ...faces, Buffer.alloc(6), one, one, Buffer.alloc(31)]);
}

/** Uploads three images in base 64 as bakes, and wears them on a shape that is the same for the whole scenario. */
export async function dress(bot: Bot, images: string[]): Promise<Look> {
    const { caps, circuit } = bot.currentRegion;
    const look: Look = { sliders, bakes: [] };
    for (const bytes of images.map((image) => Buffer.from(image, 'base64'))) {
        const { uploader } = (await caps.capsPostXML('UploadBakedTexture', {})) as { uploader: string };
        const stored = (await caps.capsRequestUpload(uploader, bytes)) as { new_asset: object };
        look.bakes.push({ id: new UUID(String(stored.new_asset)), bytes });
    }
    const message = new AgentSetAppearanceMessage();
    message.AgentData = { AgentID: bot.agentID(), SessionID: circuit.sessionID, SerialNum: ++serial, Size: new Vector3([0.45, 0.6, 1.8]) };
    message.WearableData = look.bakes.map((_, i) => ({ CacheID: UUID.random(), TextureIndex: headBake + i }));
    message.ObjectData = { TextureEntry: textureEntry(look.bakes.map((bake) => bake.id)) };
    message.VisualParam = [...sliders].map((ParamValue) => ({ ParamValue }));
    await circuit.waitForAck(circuit.sendMessage(message, PacketFlags.Reliable), 60_000);
    return look;
}

/** Keeps the newest appearance of someone that a bot is sent from now on. */
export function watchLooks(bot: Bot, who: UUID): Seen {
    let newest: AvatarAppearanceMessage | undefined;
    bot.currentRegion.circuit.subscribeToMessages([Message.AvatarAppearance], (packet) => {
        const appearance = packet.message as AvatarAppearanceMessage;
        newest = appearance.Sender.ID.equals(who) ? appearance : newest;
    });
    return () => newest;
}

export async function checkShape(seen: Seen, look: Look): Promise<void> {
    await until('the shape is seen', () => look.sliders.equals(Buffer.from(seen()?.VisualParam.map((slider) => slider.ParamValue) ?? [])));
}

export async function checkBakes(witness: Bot, seen: Seen, look: Look): Promise<void> {
    for (const [i, bake] of look.bakes.entries()) {
        await until('a bake is seen', () => TextureEntry.from(seen()!.ObjectData.TextureEntry).getEffectiveEntryForFace(headBake + i).textureID.equals(bake.id));
        assert.deepEqual(await witness.clientCommands.asset.downloadAsset(AssetType.Texture, bake.id), bake.bytes, 'a bake');
    }
}
