"""The page that ROUTE links to. It needs no script: a form, and then the route as it was read."""

from dataclasses import dataclass
from datetime import timedelta
from io import BytesIO
from typing import TYPE_CHECKING

from python_multipart import create_form_parser
from python_multipart.multipart import File
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from trailtext.errors import Invalid, NotFound
from trailtext.state.routes import RouteStore, UploadLink, UploadLinks
from trailtext.storage import Bucket, Table
from trailtext.trails.route_files.unwrapping import FORMATS, MAX_FILE_BYTES, TOO_LARGE
from trailtext.web.pages import PRIVATE, notice, page

if TYPE_CHECKING:
    from trailtext.web.sketch import Sketch

_IN_MEMORY = {"MAX_MEMORY_FILE_SIZE": 2**31}  # Lambda has bounded the request already


@dataclass(frozen=True)
class UploadPages:
    table: Table
    bucket: Bucket
    brand: str
    label: str

    def routes(self) -> list[Route]:
        return [Route("/r/{token}", self.form), Route("/r/{token}", self.upload, methods=["POST"])]

    def form(self, request: Request) -> Response:
        """Following the link does not use it up: messaging apps fetch links to preview them."""
        link = self._link(request)
        return self._page(link) if link else _gone(self.brand)

    async def upload(self, request: Request) -> Response:
        if not self._link(request):
            return _gone(self.brand)
        # These bring numpy and shapely, which the form and the map page start faster without.
        from trailtext.locate.own_route import OwnRoute
        from trailtext.trails.route_files.course import read_course

        content_type, body = request.headers.get("content-type", ""), await request.body()
        is_form = content_type.lower().startswith("multipart/")
        try:
            course = read_course(*_file_in(content_type, body)) if is_form else read_course(body)
            problem = None
        except Invalid as error:
            course, problem = None, str(error)
        link = self._link(request)  # FORGET may have come while the file was read
        if not link:
            return _gone(self.brand)
        if course:
            OwnRoute(self._store(link)).save(course, link.keep_route_for)
        if course and is_form:  # or a reload would send the file again, over any newer route
            return RedirectResponse(request.url.path, 303, PRIVATE)
        return self._page(link, problem)

    def _page(self, link: UploadLink, problem: str | None = None) -> Response:
        store = self._store(link)
        route = store.get()
        return page(
            "upload",
            422 if problem else 200,
            brand=self.brand,
            script="size_check.js",
            formats=FORMATS,
            max_bytes=MAX_FILE_BYTES,
            too_large=TOO_LARGE,
            label=self.label,
            problem=problem,
            route=route,
            sketch=_sketch(store) if route else None,
            kept_for=_duration(link.keep_route_for),
        )

    def _link(self, request: Request) -> UploadLink | None:
        return UploadLinks(self.table).follow(request.path_params["token"])

    def _store(self, link: UploadLink) -> RouteStore:
        return RouteStore(self.table, self.bucket, link.conversation_id)


def _file_in(content_type: str, body: bytes) -> tuple[bytes, str]:
    """The form's file and its name."""
    found: list[File] = []
    try:
        headers = {"Content-Type": content_type.encode("latin-1")}
        parser = create_form_parser(headers, None, found.append, _IN_MEMORY)
        parser.write(body)
        parser.finalize()
    except ValueError:
        raise Invalid("The upload did not arrive whole. Try again.") from None
    if not found or not (found[0].file_name or found[0].size):
        raise Invalid("No file was chosen.")
    content = found[0].file_object
    assert isinstance(content, BytesIO)
    return content.getvalue(), (found[0].file_name or b"").decode(errors="replace")


def _sketch(store: RouteStore) -> "Sketch | None":
    from trailtext.locate.own_route import OwnRoute
    from trailtext.web.sketch import sketch_of

    try:
        return sketch_of(OwnRoute(store).trail())
    except NotFound:
        return None  # erased just now


def _duration(span: timedelta) -> str:
    return f"{span.days} days" if span.days > 1 else f"{span // timedelta(hours=1)} hours"


def _gone(brand: str) -> Response:
    return notice(
        404, "This link has expired", "Or it is incomplete. Text ROUTE for a new one.", brand
    )
