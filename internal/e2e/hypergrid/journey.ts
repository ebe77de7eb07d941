// A traveller goes to another grid and back, dressed, with an attachment and a textured object each
// way. Someone on each grid checks what arrives.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { AssetType, Bot, FolderType, GameObject, InventoryItem, InventoryType, UUID, Vector3 } from '@caspertech/node-metaverse';
import { AttachmentPoint } from '@caspertech/node-metaverse/dist/lib/enums/AttachmentPoint';
import { login, scenario, until } from '../metaverse/harness';
import { checkBakes, checkShape, dress, watchLooks } from './looks';

interface Stop {
    /** As typed on the map. */
    Address: string;
    LoginURL: string;
    Witness: string;
    /** Whether the traveller's bakes can be had here without baking again. */
    HasBakes: boolean;
}

interface Input {
    Traveller: string;
    /** The name that other grids show. */
    Shown: string;
    /** The last stop is home. */
    Stops: Stop[];
    /** JPEG 2000 codestreams that no grid has, in base 64. */
    Images: string[];
}

interface Picture {
    id: UUID;
    bytes: Buffer;
}

// The library does not catch the failure of its last word to the event queue of a region that it has
// left, whether that is a Skerry's or OpenSimulator's.
process.removeAllListeners('unhandledRejection').on('unhandledRejection', (error: Error) => {
    if (error.name !== 'HTTPError') {
        throw error;
    }
});

const suitcase = 100 as FolderType;

function folder(bot: Bot, type: FolderType) {
    const inventory = bot.agent.inventory;
    return inventory.main.skeleton.get(inventory.findFolderForType(type).toString())!;
}

async function upload(bot: Bot, image: string): Promise<Picture> {
    const bytes = Buffer.from(image, 'base64');
    return { id: (await folder(bot, FolderType.Texture).uploadAsset(AssetType.Texture, InventoryType.Texture, bytes, 'Picture', '')).assetID, bytes };
}

async function craft(bot: Bot, picture: Picture, into: FolderType): Promise<InventoryItem> {
    const [cube] = await bot.clientCommands.region.rezPrims(1);
    cube.TextureEntry!.defaultTexture!.textureID = picture.id;
    await cube.setTextureEntry(cube.TextureEntry!);
    await sleep(500); // the library has shown the texture already, so there is nothing to wait for
    return cube.takeToInventory(folder(bot, into));
}

function rez(bot: Bot, item: InventoryItem): Promise<GameObject> {
    const { x, y, z } = bot.clientCommands.agent.getGameObject().Position!;
    return item.rezInWorld(new Vector3([x + 2, y, z]));
}

function shows(o: GameObject, picture: Picture): boolean {
    return picture.id.equals(o.TextureEntry?.defaultTexture?.textureID ?? UUID.zero());
}

function find(bot: Bot, id: UUID): GameObject | undefined {
    try {
        return bot.currentRegion.objects.getObjectByUUID(id);
    } catch {
        return undefined; // the library throws for an object that it does not have
    }
}

async function sees(bot: Bot, what: string, picture: Picture, candidates: () => (GameObject | undefined)[]): Promise<void> {
    await until(`${what} is seen`, () => candidates().some((o) => o && shows(o, picture)));
    assert.deepEqual(await bot.clientCommands.asset.downloadAsset(AssetType.Texture, picture.id), picture.bytes, what);
}

/** OpenSimulator often closes the circuit before it has confirmed a logout. */
function leave(bot: Bot): Promise<unknown> {
    return Promise.race([bot.close().catch(() => undefined), sleep(2000)]);
}

scenario(async ({ Traveller, Shown, Stops, Images }: Input): Promise<void> => {
    const traveller = await login(Traveller);
    const id = traveller.agentID();
    const badge = await upload(traveller, Images.pop()!);
    await (await craft(traveller, badge, FolderType.Object)).attachToAvatar(AttachmentPoint.Chest, 60_000);
    let picture = await upload(traveller, Images.pop()!);
    let carried = await craft(traveller, picture, suitcase);
    let look = await dress(traveller, Images.splice(-3));

    for (const stop of Stops) {
        const isHome = stop === Stops.at(-1);
        const witness = await login(stop.Witness, 'last', stop.LoginURL);
        const seen = watchLooks(witness, id);
        await sleep(3000); // OpenSimulator closes the connection of someone who comes straight back
        await traveller.clientCommands.teleport.teleportTo(stop.Address, new Vector3([124, 130, 30]), new Vector3([1, 0, 0]));

        const avatar = await until('the traveller is seen', () => witness.currentRegion.agents.get(id.toString()));
        assert.equal(avatar.getName(), isHome ? Traveller : Shown);
        await sees(witness, 'the attachment', badge, () => witness.currentRegion.objects.getObjectsByParent(find(witness, id)?.ID ?? -1));
        await until('the traveller has an avatar', () => find(traveller, id));
        await checkShape(seen, look);
        if (!stop.HasBakes) {
            look = await dress(traveller, Images.splice(-3));
        }
        await checkBakes(witness, seen, look);
        const rezzed = await rez(traveller, carried);
        await sees(witness, 'the carried object', picture, () => [find(witness, rezzed.FullID)]);
        if (!isHome) {
            picture = await upload(witness, Images.pop()!);
            carried = await craft(traveller, picture, suitcase);
        }
        await leave(witness);
    }
    await leave(traveller);
});
