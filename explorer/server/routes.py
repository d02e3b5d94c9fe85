"""The addresses that the browser script asks for, beside Streamlit's own."""

from importlib.resources import files
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route

from explorer.workspace import COOKIE, Visitors, Workspace

_STATIC = Path(__file__).parent.parent / "static"
_PRIVATE = {"Cache-Control": "no-store"}


def routes(visitors: Visitors) -> list[BaseRoute]:
    scripts = {path.name: path for path in _STATIC.glob("*.js")}
    plotly = Path(str(files("plotly") / "package_data" / "plotly.min.js"))

    async def script(request: Request) -> Response:
        name = request.path_params["name"]
        if name == plotly.name:
            return _script(plotly, "max-age=86400")
        if name not in scripts:
            raise HTTPException(404)
        return _script(scripts[name], "no-cache")

    def workspace_of(request: Request) -> Workspace:
        workspace = visitors.find(request.cookies.get(COOKIE))
        if workspace is None:
            raise HTTPException(404)
        return workspace

    async def work(request: Request) -> Response:
        return JSONResponse(workspace_of(request).jobs.status(), headers=_PRIVATE)

    def download(request: Request) -> Response:
        offer = workspace_of(request).downloads.get(request.path_params["name"])
        if offer is None:
            raise HTTPException(404)
        headers = _PRIVATE | {"Content-Disposition": "attachment"}
        return Response(offer.write(), media_type=offer.media_type, headers=headers)

    return [
        Route("/scripts/{name}", script),
        Route("/api/work", work),
        Route("/api/download/{name}", download),
    ]


def _script(path: Path, caching: str) -> Response:
    # The type is stated because Windows may have another on record for .js files.
    return FileResponse(path, media_type="text/javascript", headers={"Cache-Control": caching})
