# docker build -t skerry .
# docker run --stop-timeout 3600 -v skerry:/data -p 9000:9000 -p 9000-9016:9000-9016/udp -e SKERRY_PUBLIC=grid.example skerry
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/skerry ./tools/skerry \
    && install -d -o 65532 -g 65532 /out/data \
    && install -d -m 1777 /out/tmp \
    && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /out/etc/ssl/certs/ca-certificates.crt

FROM scratch
COPY --from=build /out /
USER 65532:65532
ENV SKERRY_DATA=/data SKERRY_LISTEN=0.0.0.0:9000 SKERRY_HIDE_PASSWORD=true
VOLUME /data
EXPOSE 9000/tcp 9000-9016/udp
ENTRYPOINT ["/skerry"]
CMD ["serve"]
