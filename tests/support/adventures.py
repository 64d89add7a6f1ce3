"""Scenes for the tests of the queue. Their maps are bare, and their tiles are found by name, whatever the model."""

from io import BytesIO

from PIL import Image

from tests.support.running import wait_until

SIDE = 600
"""The width and the height of a scene, in pixels."""
TILES = ("barrel.png", "boulder.png")


def bare_picture():
    """Every format keeps this grey exactly, so all the scenes share one set of the model's embeddings."""
    Image.new("RGB", (60, 60), (128, 128, 128)).save(file := BytesIO(), "PNG")
    return file.getvalue()


def picture_files():
    """Returns the files that the scenes name, by their names."""
    return dict.fromkeys(("floor.png", *TILES), bare_picture()) | {"broken.png": bare_picture()[:60]}


def room(name, folder, background="floor.png", tiles=TILES, **fields):
    """Returns a scene whose pictures lie in a folder of Foundry's. Each of its tiles makes one question."""
    placed = [
        {
            "_id": f"tile{at}",
            "x": 100 + 300 * at,
            "y": 200,
            "width": 100,
            "height": 100,
            "texture": {"src": f"{folder}/{it}"},
        }
        for at, it in enumerate(tiles)
    ]
    frame = {
        "width": SIDE,
        "height": SIDE,
        "padding": 0,
        "grid": {"type": 1, "size": 100, "distance": 5, "units": "ft"},
    }
    pictured = {"background": {"src": f"{folder}/{background}"}} if background else {}
    return {
        "_id": name.lower(),
        "name": name,
        "tokens": [],
        "walls": [],
        "tiles": placed,
        **frame,
        **pictured,
        **fields,
    }


def put_pictures_in(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in picture_files().items():
        (folder / name).write_bytes(content)


def states(client):
    return {it["name"]: it["state"] for it in client.call("adventure")["scenes"]}


def until_activity(client, activity):
    """Returns the list once the queue is doing this."""
    return wait_until(lambda: (state := client.call("adventure"))["activity"] == activity and state)
