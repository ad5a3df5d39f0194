"""A small FastAPI application. Its OpenAPI document is the one that FastAPI generates."""

from typing import Annotated

from fastapi import Depends, FastAPI, Form, Header, HTTPException, Query, UploadFile
from fastapi.security import APIKeyHeader
from pydantic import BaseModel


def signed_in(key: Annotated[str, Depends(APIKeyHeader(name="X-Api-Key"))]):
    if key != "the-key-of-the-shop":
        raise HTTPException(401)


class Item(BaseModel):
    name: str
    price: float | None = None
    parts: list["Item"] = []


app = FastAPI(title="Shop", dependencies=[Depends(signed_in)])
items = {"1": Item(name="Lamp")}


@app.get("/items")
def list_items(tag: Annotated[list[str], Query()] = [], x_store: Annotated[str | None, Header()] = None):
    return {"names": [item.name for item in items.values()], "tags": tag, "store": x_store}


@app.get("/items/export")
def export_items():
    return items


@app.get("/items/{item_id}")
def read_item(item_id: str) -> Item:
    if item_id not in items:
        raise HTTPException(404, f"No item {item_id}")
    return items[item_id]


@app.post("/items", status_code=201)
def create_item(item: Item) -> Item:
    items[str(len(items) + 1)] = item
    return item


@app.delete("/items/{item_id}")
def delete_item(item_id: str):
    del items[item_id]


@app.post("/photos")
async def add_photo(file: UploadFile, caption: Annotated[str, Form()]):
    return {"name": file.filename, "type": file.content_type, "hex": (await file.read()).hex(), "caption": caption}
