<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">
  <channel>
    <title>Signals (podfacts demo)</title>
    <description>A synthetic show about how messages travel. Its people are fictional and its voices are generated.</description>
    <language>en</language>
    <itunes:author>Nora Bennett and Tom Fletcher</itunes:author>
    <item>
      <title>Mending the sea floor</title>
      <guid isPermaLink="false">repairs</guid>
      <pubDate>Mon, 19 Oct 2026 09:00:00 +0000</pubDate>
      <description>With Nora away this week, Tom talks with Alice Morgan about life on a repair ship.</description>
      <enclosure url="repairs.opus" length="0" type="audio/ogg"/>
    </item>
    <item>
      <title>Cables under the ocean</title>
      <guid isPermaLink="false">cables</guid>
      <pubDate>Mon, 12 Oct 2026 09:00:00 +0000</pubDate>
      <description>Nora and Tom are joined by Alice Morgan, who repairs undersea cables.</description>
      <enclosure url="cables.opus" length="0" type="audio/ogg"/>
    </item>
    <item>
      <title>Lighthouses</title>
      <guid isPermaLink="false">lighthouses</guid>
      <pubDate>Mon, 05 Oct 2026 09:00:00 +0000</pubDate>
      <description>Nora Bennett and Tom Fletcher discuss lighthouses and the legacy of Robert Stevenson.</description>
      <enclosure url="lighthouses.opus" length="0" type="audio/ogg"/>
    </item>
  </channel>
</rss>
